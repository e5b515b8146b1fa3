import { expect, test } from 'vitest';
import {
  bootstrapTemplate,
  reviewManifests,
  snapshotWith,
  webGroup,
  withFlags,
  withPatch,
} from '@/testing/bootstrap';
import { bootstrapFindings } from './review';

const motd = (content) => ({ path: '/etc/motd', content });
const BROKEN = { files: [motd('   Welcome\nto prod\n')] };
const verdicts = (findings) => findings.map(({ severity, kind }) => `${severity} ${kind}`);

test('a new template that cannot boot is blocked at its place, whether a group uses it or not', () => {
  const manifest = bootstrapTemplate(BROKEN, 'next');
  for (const others of [[], [webGroup({}, 'next')]])
    expect(reviewManifests(snapshotWith({}), manifest, ...others)).toMatchObject([
      { severity: 'blocker', field: 'next', path: ['spec', 'template', 'spec', 'files', 0, 'content'] },
    ]);
});

test('a fault that was there is a warning in a copy or in place, until it is touched', () => {
  const moved = { files: [{ path: '/etc/issue', content: 'Hi\n' }, ...BROKEN.files] };
  const review = (...manifests) => verdicts(reviewManifests(snapshotWith(BROKEN), ...manifests));
  expect(review(bootstrapTemplate(moved))).toEqual(['warning bootstrap/file-indent']);
  expect(review(bootstrapTemplate(moved, 'next'), webGroup({}, 'next'))).toEqual([
    'warning bootstrap/file-indent',
  ]);
  expect(review(bootstrapTemplate({ files: [motd('   Welcome\nto test\n')] }))).toEqual([
    'blocker bootstrap/file-indent',
  ]);
  expect(review(bootstrapTemplate({ files: [motd('Welcome\n')] }))).toEqual([]);
});

test('one bad label or setting does not excuse another, nor block a good one beside it', () => {
  const labels = (more) => withFlags({ 'node-labels': `kubernetes.io/role=a${more}` });
  const patch = (more) => withPatch(`serializeImagePulls: maybe\n${more}`);
  const severities = (make, more) =>
    reviewManifests(snapshotWith(make('')), bootstrapTemplate(make(more))).map(({ severity }) => severity);
  expect([severities(labels, ',b=c'), severities(patch, 'maxPods: 5\n')]).toEqual([['warning'], ['warning']]);
  expect(severities(labels, ',k8s.io/b=c')).toEqual(['warning', 'blocker']);
  expect(severities(patch, 'maxPods: all\n')).toEqual(['warning', 'blocker']);
});

test('pointing a group at a broken template is blocked at the reference', () => {
  const snapshot = snapshotWith({});
  snapshot.objects.push(bootstrapTemplate(BROKEN, 'broken'));
  expect(reviewManifests(snapshot, webGroup({}, 'broken'))).toMatchObject([
    { severity: 'blocker', field: 'web', path: expect.arrayContaining(['configRef']) },
  ]);
});

test('an old fault is mentioned only when the change makes machines', () => {
  const review = (effect) =>
    verdicts(
      bootstrapFindings({ writes: [], snapshot: snapshotWith(BROKEN), effects: [effect], changeId: 'a' }),
    );
  expect(review({ group: 'web', added: 1, replaced: 0 })).toEqual(['warning bootstrap/file-indent']);
  expect(review({ group: 'web', added: 0, replaced: 0, removed: 1 })).toEqual([]);
});

test('an upgrade to a kubelet that has lost a flag is blocked', () => {
  const snapshot = snapshotWith(withFlags({ 'pod-infra-container-image': 'pause' }));
  expect(verdicts(reviewManifests(snapshot, webGroup({ version: 'v1.35.0' })))).toEqual([
    'blocker bootstrap/flag-removed',
  ]);
});

test('only the first user warns of the default login', () => {
  const users = (...names) => ({ users: names.map((name) => ({ name })) });
  const review = (before, after) => verdicts(reviewManifests(snapshotWith(before), bootstrapTemplate(after)));
  expect(review({}, users('ops'))).toEqual(['warning bootstrap/default-login']);
  expect(review(users('capv'), users('capv', 'ops'))).toEqual([]);
});

test.each([
  [{ maxpods: 50 }, 'warning bootstrap/setting-unknown'],
  [{ serializeImagePulls: 'maybe' }, 'blocker bootstrap/setting-value'],
  [{ cpuManagerPolicy: 'statik' }, 'blocker bootstrap/setting-value'],
  [{ cpuManagerPolicy: 'static' }, undefined],
])('a KubeletConfig with %j gets %s', (kubeletConfig, verdict) => {
  const manifest = {
    apiVersion: 'machineconfiguration.openshift.io/v1',
    kind: 'KubeletConfig',
    metadata: { name: 'tuning' },
    spec: { kubeletConfig },
  };
  expect(verdicts(reviewManifests(snapshotWith({}), manifest))).toEqual(verdict ? [verdict] : []);
});

test("a control plane's fault counts once, although both of its phases have it", () => {
  const { joinConfiguration } = withFlags({ 'rotate-server-certificates': '' });
  const manifest = {
    apiVersion: 'controlplane.cluster.x-k8s.io/v1beta2',
    kind: 'KubeadmControlPlane',
    metadata: { name: 'plane' },
    spec: { kubeadmConfigSpec: { initConfiguration: joinConfiguration, joinConfiguration } },
  };
  expect(verdicts(reviewManifests(snapshotWith({}), manifest))).toEqual(['blocker bootstrap/flag-value']);
});
