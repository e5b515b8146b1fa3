import { expect, test } from 'vitest';
import { reviewOf } from '@/testing/foresight/review';
import { DRAIN, drainTimeout, SCALE_DOWN, TIED_WEB } from '@/testing/foresight/samples';
import { testPredictions } from '@/testing/foresight/tables';
import { boundVolume, CSI } from '@/testing/volumes';

const api = { name: 'api', on: ['web-1', 'web-2'] };
const strict = { ...api, budgets: [{ allows: 0 }] };
const budget = { kind: 'PodDisruptionBudget', namespace: 'shop', name: 'api' };
const pods = [{ namespace: 'shop', name: 'api-0', node: 'web-1' }];
const stall = {
  kind: 'stall' as const,
  severity: 'danger' as const,
  subjects: ['PodDisruptionBudget/shop/api'],
};
const crowded = { ...api, on: ['web-1', 'web-1', 'web-2', 'web-2'], cpu: 2, budgets: [{ allows: 1 }] };
const waits = { 'cluster.x-k8s.io/drain': 'wait-completed' };

const onDisk = { name: 'pg', kind: 'StatefulSet' as const, on: ['web-1'], volume: () => CSI };
const scratch = { volumes: [{ name: 'scratch', ephemeral: { volumeClaimTemplate: { spec: {} } } }] };
const agent = { name: 'agent', kind: 'DaemonSet' as const, on: ['web-1'], podSpec: scratch };

testPredictions([
  {
    ...stall,
    when: "a DaemonSet's ephemeral disk stays attached",
    scenario: { workloads: [agent], objects: boundVolume('shop/agent-0-scratch', CSI), change: SCALE_DOWN },
    subjects: ['DaemonSet/shop/agent'],
    params: { causes: [{ cause: { kind: 'volume-stays-attached', skipped: true } }] },
    text: { message: expect.stringContaining('a volume of shop/agent stays attached after the drain') },
    unless: 'it names a claim, which Cluster API overlooks',
    neighbour: { workloads: [{ ...agent, volume: () => CSI }] },
  },
  {
    ...stall,
    when: "the drain's time runs out for a pod with a disk",
    scenario: {
      workloads: [{ ...onDisk, budgets: [{ allows: 0 }] }],
      groups: [{ name: 'web', spec: drainTimeout(60) }],
      change: SCALE_DOWN,
    },
    subjects: ['StatefulSet/shop/pg'],
    params: { causes: [{ cause: { kind: 'volume-stays-attached', skipped: false } }] },
    text: { message: expect.stringContaining('Set nodeVolumeDetachTimeout') },
    unless: 'the wait for volumes has a limit too',
    neighbour: {
      groups: [
        {
          name: 'web',
          spec: {
            template: {
              spec: { deletion: { nodeDrainTimeoutSeconds: 60, nodeVolumeDetachTimeoutSeconds: 60 } },
            },
          },
        },
      ],
    },
  },
  {
    ...stall,
    when: 'a budget allows no disruption',
    scenario: { workloads: [strict], change: DRAIN },
    params: {
      causes: [
        { cause: { kind: 'budget-allows-none', budget, expected: 2, unready: 0 }, certain: true, pods },
      ],
      certain: true,
    },
    text: {
      message: 'Will stall: budget shop/api allows no disruption (1 pod on web-1).',
      details: ['shop/api-0 on web-1'],
      subjects: ['shop/api'],
    },
    unless: 'the budget allows one',
    neighbour: { workloads: [{ ...api, budgets: [{ allows: 1 }] }] },
  },
  {
    ...stall,
    when: 'the pod is not ready, and its budget is not met',
    scenario: { workloads: [{ ...strict, unready: 1 }], change: DRAIN },
    text: {
      message:
        'Will stall: budget shop/api allows no disruption while 1 of its 2 pods is not ready (1 pod on web-1).',
    },
    unless: 'the budget always lets unhealthy pods go',
    neighbour: {
      workloads: [
        { ...api, unready: 1, budgets: [{ allows: 0, spec: { unhealthyPodEvictionPolicy: 'AlwaysAllow' } }] },
      ],
    },
  },
  {
    ...stall,
    when: 'Cluster API may choose the machine of a protected pod',
    scenario: { groups: [TIED_WEB], workloads: [{ ...strict, on: ['web-2'] }], change: SCALE_DOWN },
    severity: 'warning',
    params: { certain: false },
    text: { message: 'May stall: budget shop/api allows no disruption (1 pod on web-2).' },
    unless: 'it is known that another machine goes',
    neighbour: { groups: [{ name: 'web' }] },
  },
  {
    ...stall,
    when: 'two budgets cover one pod',
    scenario: {
      workloads: [{ ...api, budgets: [{ allows: 1 }, { allows: 1, name: 'all' }] }],
      change: DRAIN,
    },
    subjects: ['PodDisruptionBudget/shop/api', 'PodDisruptionBudget/shop/all'],
    text: {
      message:
        'Will stall: budgets shop/api and shop/all overlap, and no pod with two can be evicted (1 pod on web-1).',
    },
    unless: 'the node is removed without a drain',
    neighbour: { change: { deletes: ['Node/web-1'] } },
  },
  {
    ...stall,
    when: 'the pod that is evicted first finds no room, and so uses up the budget',
    scenario: { workloads: [crowded], change: DRAIN },
    text: {
      message:
        'Will stall: budget shop/api runs out (1 pod on web-1). A pod of shop/api stays Pending: it needs 2 CPU, with none free.',
    },
    unless: 'there is room',
    neighbour: { workloads: [{ ...crowded, cpu: 1 }] },
  },
  {
    ...stall,
    when: "a pod's label makes Cluster API wait for it",
    scenario: { workloads: [{ ...api, kind: 'Job', labels: waits }], change: SCALE_DOWN },
    subjects: ['Job/shop/api'],
    text: {
      message:
        'Will stall: the drain waits for shop/api until the Pod object is gone (1 pod on web-1). Its label cluster.x-k8s.io/drain asks for that. It is not enough that the pod ends.',
    },
    unless: 'the drain is not that of Cluster API',
    neighbour: { change: DRAIN },
  },
  {
    ...stall,
    when: 'there are several causes',
    scenario: { workloads: [strict, { ...strict, name: 'db' }], change: DRAIN },
    subjects: ['PodDisruptionBudget/shop/api', 'PodDisruptionBudget/shop/db'],
    text: {
      message: 'Will stall: shop/api and shop/db hold 2 pods on web-1.',
      details: [
        'Budget shop/api allows no disruption.',
        'shop/api-0 on web-1',
        'Budget shop/db allows no disruption.',
        'shop/db-0 on web-1',
      ],
    },
    unless: 'the drain has a timeout',
    neighbour: { groups: [{ name: 'web', spec: drainTimeout(600) }], change: SCALE_DOWN },
  },
  {
    ...stall,
    kind: 'drain-timeout',
    when: 'a drain with a timeout is held up',
    scenario: { groups: [{ name: 'web', spec: drainTimeout(600) }], workloads: [strict], change: SCALE_DOWN },
    params: { seconds: 600, workloads: [{ ...budget, kind: 'Deployment' }] },
    text: {
      message:
        'Will wait 10 min on each node, and then destroy it with its pods: budget shop/api allows no disruption (1 pod on web-1).',
      loss: 'pods are destroyed when the drain times out',
    },
    unless: 'nothing holds it up',
    neighbour: { workloads: [api] },
  },
]);

test('a budget is not mistaken for a workload of the same name', () => {
  const job = {
    name: 'api',
    kind: 'Job' as const,
    on: ['web-1'],
    cpu: 0,
    labels: { ...waits, app: 'other' },
  };
  const [prediction] = reviewOf({ workloads: [job, crowded], change: SCALE_DOWN }).foresight.predictions;
  expect(prediction?.subjects).toEqual([{ ...budget, kind: 'Job' }, budget]);
});
