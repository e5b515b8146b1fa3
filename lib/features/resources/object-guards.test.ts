import { expect, test } from 'vitest';
import { withValue, type Path } from '@/lib/base/path';
import type { KubeObject } from '@/lib/kube/object';
import { action, propose } from '@/lib/plan/proposal';
import { object } from '@/testing/diagnosis';
import { guardObject } from './object-guards';

const CORE = 'cluster.x-k8s.io/v1beta2';
const owner = (kind: string) => ({ apiVersion: CORE, kind, name: 'default', uid: 'owner', controller: true });

const MACHINE = object(CORE, 'Machine', 'default-a', {
  metadata: {
    labels: { team: 'shop' },
    finalizers: ['machine.cluster.x-k8s.io'],
    ownerReferences: [owner('MachineSet')],
  },
  spec: { version: 'v1.34.3' },
  status: { nodeRef: { name: 'node-a' } },
});
const LONE_SET = object(CORE, 'MachineSet', 'lone', { spec: { replicas: 1 } });
const template = (group: string, kind: string) =>
  object(`${group}.${CORE}`, kind, 'default', { spec: { template: { spec: { size: 1 } } } });

type Edits = [Path, unknown][];
const REPAIR: Edits = [[['metadata', 'annotations', 'cluster.x-k8s.io/remediate-machine'], '']];
const NO_FINALIZER: Edits = [[['metadata', 'finalizers'], undefined]];
const NO_OWNER: Edits = [[['metadata', 'ownerReferences'], undefined]];
const RESIZE: Edits = [[['spec', 'template', 'spec', 'size'], 2]];

function guard(before: KubeObject, edits: Edits) {
  const proposal = propose(action('edit-resource', [], {}));
  const after = edits.reduce((edited, [path, value]) => withValue(edited, path, value), before);
  guardObject(proposal, { before, after }, []);
  return proposal;
}

test.each<[string, KubeObject, Edits, string[], string[]]>([
  ['a new label', MACHINE, [[['metadata', 'labels', 'new'], 'a']], [], []],
  [
    'a maintained label',
    MACHINE,
    [[['metadata', 'labels', 'team'], 'a']],
    ['warning generated/metadata'],
    [],
  ],
  ['a generated spec', MACHINE, [[['spec', 'version'], 'v1.34.2']], ['blocker generated/by-controller'], []],
  [
    'a machine template',
    template('infrastructure', 'VSphereMachineTemplate'),
    RESIZE,
    ['blocker template-in-place/immutable'],
    [],
  ],
  [
    'a bootstrap template',
    template('bootstrap', 'KubeadmConfigTemplate'),
    RESIZE,
    ['warning template-in-place/no-rollout'],
    [],
  ],
  [
    'a MachineSet of no group',
    LONE_SET,
    [[['spec', 'replicas'], 0]],
    ['warning uncounted/machines'],
    ['uncounted/machines'],
  ],
  ['a finalizer', MACHINE, NO_FINALIZER, ['warning finalizer'], ['finalizer']],
])('an edit of %s has its findings and consents', (_, before, edits, findings, consents) => {
  const { plan } = guard(before, edits);
  expect(plan.findings.map(({ severity, kind }) => `${severity} ${kind}`)).toEqual(findings);
  expect(plan.consents.map(({ kind }) => kind)).toEqual(consents);
});

test('each loss of one edit has a consent of its own, which names the object', () => {
  const { plan } = guard(MACHINE, [...REPAIR, ...NO_FINALIZER, ...NO_OWNER]);
  const subjects = [{ kind: 'Machine', name: 'default-a', namespace: MACHINE.metadata.namespace }];
  expect(plan.consents).toMatchObject([
    { kind: 'finalizer', subjects },
    { kind: 'owners', subjects },
    { kind: 'uncounted/repair', subjects },
  ]);
});

test('foresight learns that a repair may move machines which it cannot count', () => {
  expect(guard(MACHINE, REPAIR).impact).toMatchObject({ disruptions: [], uncounted: true });
  expect(guard(MACHINE, NO_FINALIZER).impact).toEqual({ disruptions: [], reboots: [] });
});
