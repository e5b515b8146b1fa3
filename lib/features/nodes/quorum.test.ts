import fc from 'fast-check';
import { expect, it } from 'vitest';
import { describeFinding } from '@/lib/api/wording';
import type { Machine } from '@/lib/capi/machine';
import { SEEDED } from '@/testing/properties';
import { quorumBlockers } from './quorum';

const STATES = {
  healthy: { nodeName: 'n', ready: true, etcdHealthy: true },
  sick: { nodeName: 'n', ready: true, etcdHealthy: false },
  down: { nodeName: 'n', ready: false },
  leaving: { nodeName: 'n', ready: true, etcdHealthy: true, deletedAt: '2025-01-01T00:00:00Z' },
  joining: { ready: false },
};
type State = keyof typeof STATES;

const ref = { namespace: 'fleet', name: 'prod' };

function refusal(states: State[], going: number[], etcd = {}) {
  const controlPlaneRef = {
    apiGroup: 'controlplane.cluster.x-k8s.io',
    kind: 'KubeadmControlPlane',
    name: 'prod',
  };
  const objects = [
    { apiVersion: 'cluster.x-k8s.io/v1beta2', kind: 'Cluster', metadata: ref, spec: { controlPlaneRef } },
    {
      apiVersion: `${controlPlaneRef.apiGroup}/v1beta2`,
      kind: controlPlaneRef.kind,
      metadata: ref,
      spec: { kubeadmConfigSpec: { clusterConfiguration: { etcd } } },
    },
  ];
  const machines = states.map(
    (state, index) =>
      ({ name: `cp-${index}`, group: { role: 'control-plane' }, ...STATES[state] }) as Machine,
  );
  return quorumBlockers(
    { ref, objects, machines },
    going.map((index) => `cp-${index}`),
  )[0];
}

it.each<[State[], number[]]>([
  [['healthy', 'healthy'], [0]],
  [['healthy', 'healthy', 'healthy'], [0]],
  [['healthy', 'healthy', 'down'], [2]],
  [['healthy', 'down', 'joining'], [2]],
  [
    ['healthy', 'healthy', 'healthy', 'healthy', 'healthy'],
    [0, 1],
  ],
])('lets %j go on without %j', (states, going) => {
  expect(refusal(states, going)).toBeUndefined();
});

const lastOf = (machines: number) => ({
  kind: 'quorum/no-machine-left',
  params: { externalEtcd: false, machines },
});
const minority = (...unhealthy: string[]) => ({
  kind: 'quorum/no-etcd-majority',
  params: { healthy: 1, needed: 2, unhealthy },
});

it.each<[State[], number[], object, string]>([
  [['healthy'], [0], lastOf(1), 'its only etcd member'],
  [['healthy', 'healthy', 'healthy'], [0, 1], minority(), 'Take fewer at a time'],
  [['healthy', 'healthy', 'healthy'], [0, 1, 2], lastOf(3), 'every etcd member'],
  [['healthy', 'healthy', 'sick'], [0], minority('cp-2'), 'Wait until cp-2 is healthy'],
  [['healthy', 'healthy', 'leaving'], [0], minority('cp-2'), 'quorum'],
  [['healthy', 'healthy', 'joining'], [0], minority('cp-2'), 'quorum'],
])('refuses %j without %j', (states, going, expected, words) => {
  const finding = refusal(states, going);
  const subjects = going.map((index) => ({ kind: 'Machine', name: `cp-${index}` }));
  expect(finding).toEqual({ ...expected, severity: 'blocker', subjects });
  expect(finding && describeFinding(finding)).toContain(words);
});

it('asks only for one healthy machine where etcd is external', () => {
  const etcd = { external: { endpoints: ['https://etcd'] } };
  expect(refusal(['healthy', 'healthy', 'healthy'], [0, 1], etcd)).toBeUndefined();
  const finding = refusal(['healthy', 'down'], [0], etcd);
  expect(finding).toMatchObject({ kind: 'quorum/no-healthy-machine', params: { unhealthy: ['cp-1'] } });
  expect(finding && describeFinding(finding)).toContain('no healthy control plane machine');
});

it('keeps a healthy majority at every step, in whatever order the members leave', () => {
  const member = fc.tuple(fc.constantFrom<State>('healthy', 'healthy', 'sick', 'down'), fc.boolean());
  let allowed = 0;
  fc.assert(
    fc.property(fc.array(member, { minLength: 1, maxLength: 7 }), (members) => {
      const going = members.flatMap(([, goes], index) => (goes ? index : []));
      if (
        going.length === 0 ||
        refusal(
          members.map(([state]) => state),
          going,
        )
      )
        return;
      allowed++;
      const left = new Map(members.map(([state], index) => [index, state]));
      for (const index of going) {
        left.delete(index);
        expect([...left.values()].filter((state) => state === 'healthy').length * 2).toBeGreaterThan(
          left.size,
        );
      }
    }),
    SEEDED,
  );
  expect(allowed).toBeGreaterThan(10);
});
