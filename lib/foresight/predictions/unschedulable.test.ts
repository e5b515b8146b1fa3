import { range } from 'es-toolkit';
import { expect, test } from 'vitest';
import { reviewOf } from '@/testing/foresight/review';
import {
  changeWeb,
  DRAIN,
  GOLD,
  NO_SCHEDULE,
  ROLLOUT,
  SCALE_DOWN,
  TIED_WEB,
  TOLERANT,
} from '@/testing/foresight/samples';
import { testPredictions } from '@/testing/foresight/tables';
import { describeForesight } from '@/lib/foresight/wording';

const api = { name: 'api', on: ['web-1', 'web-2'], cpu: 3 };
const workload = { kind: 'Deployment', namespace: 'shop', name: 'api' };
const stranded = {
  kind: 'stranded' as const,
  severity: 'danger' as const,
  subjects: ['Deployment/shop/api'],
};
const noRoom = '1 pod will stay Pending: shop/api needs 3 CPU, with only 1 free.';
const autoscaled = { groups: [{ name: 'web', autoscalesTo: 3 }], workloads: [api], change: DRAIN };
const cannotReturn = { ...stranded, kind: 'cannot-return' as const, severity: 'warning' as const };
const keepsRunning = '1 workload keeps running, but could not come back after a restart';
const STOPPING = { deletionTimestamp: '2026-01-01T00:00:00Z' };
const stoppingDb = { name: 'db', kind: 'StatefulSet' as const, on: ['web-2'], podMetadata: { 0: STOPPING } };
const homelessDb = { ...stoppingDb, podSpec: { nodeSelector: GOLD } };
const bystander = { name: 'cache', on: ['web-1'] };
const strandedDb = { ...stranded, subjects: ['StatefulSet/shop/db'] };

testPredictions([
  {
    ...stranded,
    when: 'no node has room for a pod',
    scenario: { workloads: [api], change: DRAIN },
    params: {
      fewest: 1,
      most: 1,
      workloads: [
        {
          workload,
          fewest: 1,
          most: 1,
          reason: { kind: 'closest-node', misfits: [{ kind: 'resource', name: 'cpu', wanted: 3, free: 1 }] },
        },
      ],
    },
    text: { message: noRoom, details: [], subjects: ['shop/api'], loss: '1 pod will stay Pending' },
    unless: 'the pod fits exactly',
    neighbour: { workloads: [{ ...api, cpu: 2 }] },
  },
  {
    ...stranded,
    when: 'Cluster API chooses the machine, and only one choice leaves no room',
    scenario: {
      groups: [TIED_WEB],
      workloads: [
        { ...api, on: ['web-1'] },
        { name: 'agent', kind: 'DaemonSet', on: ['web-2'], cpu: 3 },
      ],
      change: SCALE_DOWN,
    },
    severity: 'warning',
    params: { fewest: 0, most: 1 },
    text: {
      message: 'Up to 1 pod may stay Pending: shop/api needs 3 CPU, with only 1 free.',
      loss: 'up to 1 pod may stay Pending',
    },
    unless: 'another group has room',
    neighbour: { groups: [TIED_WEB, { name: 'spare', machines: 1 }] },
  },
  {
    ...stranded,
    when: 'the last group is deleted',
    scenario: { workloads: [api], change: { groups: { web: null } } },
    params: { workloads: [{ workload, fewest: 2, most: 2, reason: { kind: 'no-nodes' } }] },
    text: { message: '2 pods will stay Pending: shop/api has no node left to run on.' },
    unless: 'the pods were Pending before',
    neighbour: { workloads: [{ ...api, on: ['', ''] }] },
  },
  {
    ...strandedDb,
    when: 'the change takes the last node from a pod that is stopping already',
    scenario: { workloads: [stoppingDb], change: { groups: { web: null } } },
    text: { message: '1 pod will stay Pending: shop/db has no node left to run on.' },
    unless: 'its successor would find no node without the change either',
    neighbour: { workloads: [homelessDb] },
  },
  {
    ...strandedDb,
    when: 'a new taint keeps off the successor of a pod that is stopping already',
    scenario: { workloads: [stoppingDb, bystander], change: changeWeb({ taints: [NO_SCHEDULE] }) },
    text: { message: '1 pod will stay Pending: shop/db does not tolerate dedicated=batch:NoSchedule.' },
    unless: 'the change is elsewhere, and the successor finds no node anyway',
    neighbour: { workloads: [homelessDb, bystander], change: DRAIN },
  },
  {
    ...strandedDb,
    when: 'the change evicts a pod that then waits for a Pending predecessor',
    scenario: {
      workloads: [{ ...stoppingDb, on: ['', 'web-1'], podMetadata: {}, podSpec: { nodeSelector: GOLD } }],
      change: DRAIN,
    },
    text: { message: '1 pod will stay Pending: shop/db is not created until the pod db-0 is ready.' },
    unless: 'the pod was stopping before',
    neighbour: { workloads: [{ ...homelessDb, on: ['', 'web-2'], podMetadata: { 1: STOPPING } }, bystander] },
  },
  {
    ...strandedDb,
    when: 'the change frees a pod from its finalizer, and the successor finds no node',
    scenario: {
      workloads: [
        { ...homelessDb, podMetadata: { 0: { ...STOPPING, finalizers: ['example.com/flush'] } } },
        bystander,
      ],
      change: { ...DRAIN, deletes: ['Pod/db-0'] },
    },
    text: { message: '1 pod will stay Pending: shop/db needs the label node.cluster.x-k8s.io/tier=gold.' },
    unless: 'the pod stays held',
    neighbour: { change: DRAIN },
  },
  {
    ...stranded,
    when: 'the new machines are too small once their DaemonSets run',
    scenario: {
      workloads: [api, { name: 'agent', kind: 'DaemonSet', on: ['web-1', 'web-2'] }],
      change: changeWeb({ cpus: 3 }),
    },
    text: { message: '2 pods will stay Pending: shop/api needs 3 CPU, with only 2 free.' },
    unless: 'there is no DaemonSet',
    neighbour: { workloads: [api] },
  },
  {
    ...stranded,
    when: 'new nodes lack a label that was put on by hand',
    scenario: {
      groups: [{ name: 'web', manualLabels: GOLD }],
      workloads: [{ ...api, podSpec: { nodeSelector: GOLD } }],
      change: ROLLOUT,
    },
    text: { message: '2 pods will stay Pending: shop/api needs the label node.cluster.x-k8s.io/tier=gold.' },
    unless: 'the group sets the label',
    neighbour: { groups: [{ name: 'web', labels: GOLD }] },
  },
  {
    ...stranded,
    when: 'one of two pods finds room, and it is open which',
    scenario: {
      workloads: [
        { name: 'api', on: ['web-1'], cpu: 2 },
        { name: 'db', on: ['web-1', 'web-2'], cpu: 2 },
      ],
      change: DRAIN,
    },
    subjects: ['Deployment/shop/api', 'Deployment/shop/db'],
    text: {
      message: '1 pod will stay Pending: shop/api and shop/db.',
      details: [
        'Deployment shop/api, up to 1 pod: needs 2 CPU, with none free',
        'Deployment shop/db, up to 1 pod: needs 2 CPU, with none free',
      ],
    },
    unless: 'the machine is replaced',
    neighbour: { change: { deletes: ['Machine/web-1'] } },
  },
  {
    ...stranded,
    when: 'a group could grow, but no autoscaler runs',
    scenario: autoscaled,
    params: { autoscaler: { kind: 'not-running', groups: ['web'] } },
    text: { message: `${noRoom} An autoscaler could make room in web, but none seems to run.` },
    unless: 'one runs',
    neighbour: { autoscalerRuns: true },
  },
  {
    ...stranded,
    when: 'it is not known whether an autoscaler runs',
    scenario: { ...autoscaled, autoscalerRuns: null },
    params: { autoscaler: { kind: 'unknown', groups: ['web'] } },
    text: {
      message: `${noRoom} An autoscaler could make room in web, but Nodedeck cannot see whether one runs.`,
    },
    unless: 'the pods are small',
    neighbour: { workloads: [{ ...api, cpu: 1 }] },
  },
  {
    ...stranded,
    when: 'the autoscaler is at its maximum',
    scenario: { ...autoscaled, groups: [{ name: 'web', autoscalesTo: 2 }], autoscalerRuns: true },
    params: { autoscaler: { kind: 'not-enough' } },
    text: { message: `${noRoom} The autoscaler cannot make enough room.` },
    unless: 'it may add a node',
    neighbour: autoscaled,
  },
  {
    kind: 'autoscaler',
    when: 'pods fit only on a node that it adds',
    scenario: { ...autoscaled, autoscalerRuns: true },
    severity: 'info',
    subjects: ['MachineDeployment//web'],
    params: { growth: [{ group: 'web', nodes: 1 }] },
    text: {
      message: 'The autoscaler can make room by adding 1 node to web. Until then, some pods are Pending.',
    },
    unless: 'they fit without it',
    neighbour: { workloads: [{ ...api, cpu: 1 }] },
  },
  {
    ...cannotReturn,
    when: 'a new NoSchedule taint is on every node',
    scenario: { workloads: [api], change: changeWeb({ taints: [NO_SCHEDULE] }) },
    text: { message: `${keepsRunning}: shop/api does not tolerate dedicated=batch:NoSchedule.` },
    unless: 'another group has room',
    neighbour: { groups: [{ name: 'web' }, { name: 'spare' }] },
  },
  {
    ...cannotReturn,
    when: 'a label that pods select is removed',
    scenario: {
      groups: [{ name: 'web', labels: GOLD }],
      workloads: [{ ...api, podSpec: { nodeSelector: GOLD } }],
      change: changeWeb({ labels: {} }),
    },
    text: { message: `${keepsRunning}: shop/api needs the label node.cluster.x-k8s.io/tier=gold.` },
    unless: 'no pod selects it',
    neighbour: { workloads: [api] },
  },
  {
    ...cannotReturn,
    when: 'a DaemonSet does not tolerate the taint, although other nodes have room',
    scenario: {
      groups: [{ name: 'web' }, { name: 'spare' }],
      workloads: [{ ...api, kind: 'DaemonSet' }],
      change: changeWeb({ taints: [NO_SCHEDULE] }),
    },
    subjects: ['DaemonSet/shop/api'],
    text: { message: `${keepsRunning}: shop/api does not tolerate dedicated=batch:NoSchedule.` },
    unless: 'it tolerates the taint',
    neighbour: { workloads: [{ ...api, kind: 'DaemonSet', podSpec: TOLERANT }] },
  },
]);

test('workloads of different kinds are counted apart, even with the same name', () => {
  const { foresight } = reviewOf({
    workloads: [api, { ...api, kind: 'StatefulSet', cpu: 1 }],
    change: { groups: { web: null } },
  });
  const subjects = foresight.predictions.find(({ kind }) => kind === 'stranded')?.subjects;
  expect(subjects?.map(({ kind }) => kind).sort()).toEqual(['Deployment', 'StatefulSet']);
});

test('only the first 20 workloads get a reason', () => {
  const workloads = range(21).map((index) => ({ name: `app${index}`, on: ['web-1'], cpu: 0.1 }));
  const [first] = describeForesight(
    reviewOf({ workloads, change: { groups: { web: null } } }).foresight,
  ).predictions;
  expect(first?.details.slice(19)).toEqual([
    'Deployment shop/app19, 1 pod: has no node left to run on',
    'Deployment shop/app20, 1 pod: finds no node',
  ]);
});
