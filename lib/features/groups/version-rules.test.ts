import { expect, test } from 'vitest';
import { groupsOf } from '@/lib/capi/group';
import { namesOf } from '@/lib/plan/subject';
import { judgeVersion } from './version-rules';

const apiVersion = 'cluster.x-k8s.io/v1beta2';
const controlPlaneRef = {
  apiGroup: 'controlplane.cluster.x-k8s.io',
  kind: 'KubeadmControlPlane',
  name: 'plane',
};
const cluster = { apiVersion, kind: 'Cluster', metadata: { name: 'prod' }, spec: { controlPlaneRef } };

function worker(name: string, version: string, bootstrapKind: string) {
  const configRef = { apiGroup: 'bootstrap.cluster.x-k8s.io', kind: bootstrapKind, name };
  const spec = { clusterName: 'prod', template: { spec: { version, bootstrap: { configRef } } } };
  return { apiVersion, kind: 'MachineDeployment', metadata: { name }, spec };
}

function judge(name: string, to: string, talosVersion = 'v1.34.3') {
  const objects = [
    {
      apiVersion: `${controlPlaneRef.apiGroup}/v1beta2`,
      kind: controlPlaneRef.kind,
      metadata: { name: 'plane' },
      spec: { version: 'v1.34.3' },
    },
    worker('kubeadm', 'v1.34.3', 'KubeadmConfigTemplate'),
    worker('talos', talosVersion, 'TalosConfigTemplate'),
  ];
  const [group] = groupsOf(cluster, objects).filter((each) => each.name === name);
  return judgeVersion({ group, objects }, 'v1.34.3', to);
}

test.each([
  ['kubeadm', 'v1.35.0', 'blocker', 'newer-minor'],
  ['kubeadm', 'v1.34.4', 'warning', 'newer-patch'],
  ['kubeadm', 'v1.34.2', 'warning', 'downgrade'],
  ['kubeadm', 'v1.33.0', 'blocker', 'kubeadm'],
  ['talos', 'v1.31.0', 'warning', 'downgrade'],
  ['talos', 'v1.30.0', 'blocker', 'too-old'],
  ['plane', 'v1.33.9', 'blocker', 'control-plane-downgrade'],
  ['plane', 'v1.34.2', 'warning', 'downgrade'],
  ['plane', 'v1.36.0', 'blocker', 'skipped-minor'],
  ['plane', 'v1.35.0', 'warning', 'workers-next'],
])('taking %s from v1.34.3 to %s raises the %s %s', (name, to, severity, cause) => {
  expect(judge(name, to)).toMatchObject({ severity, kind: `version-skew/${cause}` });
});

test('a patch release of the control plane raises nothing', () => {
  expect(judge('plane', 'v1.34.4')).toBeUndefined();
});

test('an upgrade of the control plane names the workers that it would leave too far behind', () => {
  const finding = judge('plane', 'v1.35.0', 'v1.31.0');
  expect([finding?.kind, namesOf(finding?.subjects ?? [])]).toEqual([
    'version-skew/workers-too-old',
    ['talos'],
  ]);
});
