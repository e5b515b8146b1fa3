import { expect, test } from 'vitest';
import { SKIP_DRAIN } from '@/lib/capi/deletion';
import { lossConsents } from '@/lib/foresight/consents';
import { reviewOf } from '@/testing/foresight/review';
import { changeWeb, DRAIN, FORBIDDEN, ROLLOUT, SCALE_DOWN, TIED_WEB } from '@/testing/foresight/samples';
import type { Scenario } from '@/testing/foresight/scenario';
import { testPredictions } from '@/testing/foresight/tables';
import type { WorkloadFacts } from '@/testing/foresight/workloads';
import { boundVolume, CSI, HOSTNAME, localOn, pinnedBy } from '@/testing/volumes';

const pg: WorkloadFacts = { name: 'pg', kind: 'StatefulSet', on: ['web-1', 'web-2'], volume: localOn };
const first = 'PersistentVolumeClaim/shop/data-pg-0';
const both = [first, 'PersistentVolumeClaim/shop/data-pg-1'];
const lost = { kind: 'volume-lost' as const, severity: 'danger' as const };

testPredictions([
  {
    ...lost,
    when: 'a rollout replaces every machine that has a replica',
    scenario: { workloads: [pg], change: ROLLOUT },
    subjects: both,
    text: {
      message:
        'Destroys 2 local volumes (1000 GiB) of shop/pg: shop/data-pg-0 (500 GiB) and shop/data-pg-1 (500 GiB). They exist only on machines that go. This destroys the last copy of the data of shop/pg in this cluster.',
      loss: 'the data of shop/data-pg-0 and shop/data-pg-1 is destroyed',
    },
    unless: 'the node is only drained',
    neighbour: { change: DRAIN },
  },
  {
    ...lost,
    when: 'one machine goes, and another replica keeps its volume',
    scenario: { workloads: [pg], change: SCALE_DOWN },
    subjects: [first],
    params: { lastCopyOf: [], certain: true },
    text: {
      message:
        'Destroys 1 local volume of shop/pg: shop/data-pg-0 (500 GiB). It exists only on a machine that goes.',
      details: ['Claim shop/data-pg-0 (500 GiB) on web-1: StatefulSet shop/pg uses it.'],
    },
    unless: 'every node can reach the volume',
    neighbour: { workloads: [{ ...pg, volume: () => CSI }] },
  },
  {
    ...lost,
    when: 'Cluster API chooses the machine',
    scenario: { groups: [TIED_WEB], workloads: [pg], change: SCALE_DOWN },
    subjects: both,
    params: { certain: false },
    text: { message: expect.stringMatching(/^May destroy 2 local volumes/) },
    unless: 'the group grows',
    neighbour: { change: changeWeb({ replicas: 3 }) },
  },
  {
    ...lost,
    when: 'no pod uses the claim now',
    scenario: { objects: boundVolume('shop/archive', localOn('web-1')), change: SCALE_DOWN },
    subjects: ['PersistentVolumeClaim/shop/archive'],
    text: {
      message: 'Destroys 1 local volume: shop/archive (500 GiB). It exists only on a machine that goes.',
    },
    unless: 'it is on a machine that stays',
    neighbour: { objects: boundVolume('shop/archive', localOn('web-2')) },
  },
  {
    kind: 'volumes-unknown',
    severity: 'warning',
    when: 'machines go, and volumes cannot be read',
    scenario: { workloads: [pg], gaps: { volumes: FORBIDDEN }, change: SCALE_DOWN },
    subjects: [first],
    text: {
      message:
        'It is not known whether a local volume is destroyed with the machines that go. Their pods use the claim shop/data-pg-0. You may not list them.',
    },
    unless: 'no machine goes',
    neighbour: { change: DRAIN },
  },
]);

const heldDrain = {
  deleting: true,
  conditions: [
    {
      type: 'Deleting',
      status: 'True',
      reason: 'DrainingNode',
      lastTransitionTime: '2026-01-01T00:00:00Z',
      message:
        "Drain not completed yet:\n* Pod shop/pg-0: cannot evict pod as it would violate the pod's disruption budget. The disruption budget pg needs 2 healthy pods and has 2 currently",
    },
  ],
};
const stalled = {
  groups: [{ name: 'web', machines: [heldDrain, {}] }],
  workloads: [{ ...pg, budgets: [{ allows: 0 }] }],
};

test.each<[string, Partial<Scenario> & Pick<Scenario, 'change'>, string[]]>([
  ['replacing a machine', { change: { deletes: ['Machine/web-1'] } }, ['data-pg-0']],
  ['deleting the group', { change: { groups: { web: null } } }, ['data-pg-0', 'data-pg-1']],
  [
    'skipping a drain that is held',
    {
      ...stalled,
      change: { patches: { 'Machine/web-1': { metadata: { annotations: { [SKIP_DRAIN]: '' } } } } },
    },
    ['data-pg-0'],
  ],
  ['deleting the pod that holds a drain', { ...stalled, change: { deletes: ['Pod/pg-0'] } }, ['data-pg-0']],
  [
    'a rollout under a hostPath volume',
    { workloads: [{ ...pg, volume: () => ({ hostPath: { path: '/srv/pg' } }) }], change: ROLLOUT },
    ['data-pg-0', 'data-pg-1'],
  ],
  [
    'a rollout under a CSI volume that is pinned by hostname',
    { workloads: [{ ...pg, volume: (node) => ({ ...CSI, ...pinnedBy(HOSTNAME, node) }) }], change: ROLLOUT },
    ['data-pg-0', 'data-pg-1'],
  ],
])('%s needs a consent that names the claims', (_, scenario, claims) => {
  const consents = lossConsents(reviewOf({ workloads: [pg], ...scenario }).foresight);
  expect(consents.filter(({ kind }) => kind === 'volume-lost')).toMatchObject([
    { subjects: claims.map((name) => ({ name })) },
  ]);
});
