import { expect, test } from 'vitest';
import { toDiagnosisView } from '@/lib/features/diagnosis/diagnosis-view';
import type { KubeObject } from '@/lib/kube/object';
import { toPod } from '@/lib/kube/pod';
import {
  ago,
  asking,
  condition,
  core,
  diagnose,
  factsOf,
  JOINED,
  machine,
  node,
  object,
  pod,
} from '@/testing/diagnosis';
import { boundVolume, CSI, HOSTNAME, localOn, mounting, pinnedBy } from '@/testing/volumes';
import { diagnosePod } from './pod';

const ZONE = 'topology.kubernetes.io/zone';
const REFUSED =
  "* Pod shop/pg-1: cannot evict pod as it would violate the pod's disruption budget. The disruption budget pg needs 1 healthy pods and has 1 currently";
const OF_PG = {
  metadata: {
    labels: { app: 'pg' },
    ownerReferences: [{ kind: 'StatefulSet', name: 'pg', uid: 'pg', controller: true }],
  },
};
const RUNNING = { status: { phase: 'Running', conditions: [condition('Ready', 'True')] } };

const draining = (message: string) =>
  machine(JOINED, {
    metadata: { deletionTimestamp: ago(40) },
    status: {
      conditions: [condition('Deleting', 'True', 'DrainingNode', `Drain not completed yet:\n${message}`)],
    },
  });
const nodeNamed = (name: string, patch = {}) =>
  node({
    metadata: { name, labels: { [HOSTNAME]: name, [ZONE]: 'west' } },
    spec: { providerID: name },
    ...patch,
  });
const cordoned = nodeNamed('web-1', { spec: { unschedulable: true } });
const budget = object('policy/v1', 'PodDisruptionBudget', 'pg', {
  metadata: { namespace: 'shop' },
  spec: { selector: { matchLabels: { app: 'pg' } } },
  status: { disruptionsAllowed: 0, currentHealthy: 1, desiredHealthy: 1, expectedPods: 2 },
});
const replica = (name: string, spec: object, patch = {}) => pod(name, spec, { ...OF_PG, ...patch });
const held = (spec = {}) => replica('pg-1', { nodeName: 'web-1', ...spec }, RUNNING);
const waitingFor = (reason: string, restartCount = 0) => ({
  status: {
    phase: 'Running',
    containerStatuses: [{ name: 'app', restartCount, state: { waiting: { reason } } }],
  },
});
const saying = (message: string) => ({
  status: {
    conditions: [condition('PodScheduled', 'False', 'Unschedulable', `0/2 nodes are available: ${message}.`)],
  },
});
const overPg = (topologyKey: string) => ({ topologyKey, labelSelector: { matchLabels: { app: 'pg' } } });

const stalledBy = (...objects: KubeObject[]) =>
  diagnose([draining(REFUSED), cordoned, nodeNamed('web-2'), budget, ...objects])[0];

test.each<[string, KubeObject[], RegExp]>([
  [
    'a volume that went with its node',
    [replica('pg-0', mounting('data-pg-0')), ...boundVolume('shop/data-pg-0', localOn('web-0'))],
    /has lost its volume\. The data of the claim shop\/data-pg-0 \(500 GiB\) was on the node web-0/,
  ],
  [
    'a volume in another zone',
    [
      replica('pg-0', mounting('data-pg-0')),
      ...boundVolume('shop/data-pg-0', { ...CSI, ...pinnedBy(ZONE, 'east') }),
    ],
    /needs the volume of the claim data-pg-0, which only a node with topology\.kubernetes\.io\/zone=east can reach/,
  ],
  [
    'anti-affinity',
    [
      replica('pg-0', {
        affinity: { podAntiAffinity: { requiredDuringSchedulingIgnoredDuringExecution: [overPg(ZONE)] } },
      }),
    ],
    /may not share a zone with a pod with app=pg/,
  ],
  [
    'topology spread',
    [replica('pg-0', { topologySpreadConstraints: [{ ...overPg(ZONE), maxSkew: 1, minDomains: 2 }] })],
    /would break its topology spread/,
  ],
  [
    'its image',
    [replica('pg-0', { nodeName: 'web-2' }, waitingFor('ImagePullBackOff'))],
    /cannot pull its image/,
  ],
  [
    'a crash',
    [replica('pg-0', { nodeName: 'web-2' }, waitingFor('CrashLoopBackOff', 7))],
    /has restarted 7 times/,
  ],
  [
    "the scheduler's word, where the model finds room",
    [replica('pg-0', {}, saying('2 node(s) had no free licence'))],
    /The scheduler says: 2 node\(s\) had no free licence/,
  ],
  [
    "the scheduler's word, where the model finds another reason",
    [replica('pg-0', asking({ cpu: '64' }), saying("2 node(s) didn't have free ports"))],
    /The scheduler says: 2 node\(s\) didn't have free ports/,
  ],
])('a held drain is traced through its budget and the missing replica to %s', (_, objects, root) => {
  expect(stalledBy(held(), ...objects)?.chain).toMatchObject([
    { subject: { kind: 'Node', name: 'web-1' } },
    { subject: { kind: 'PodDisruptionBudget', name: 'pg' } },
    { subject: { kind: 'Pod', name: 'pg-0' }, text: expect.stringMatching(root) },
  ]);
});

test('every remedy says when it destroys the last copy, and only then', () => {
  const costsWith = (...first: KubeObject[]) =>
    stalledBy(
      held(mounting('data-pg-1')),
      ...boundVolume('shop/data-pg-1', localOn('web-1')),
      ...first,
    )?.remedies.map(({ label, cost }) => [label, cost.includes('last copy of the data of shop/pg')]);
  expect(
    costsWith(replica('pg-0', mounting('data-pg-0')), ...boundVolume('shop/data-pg-0', localOn('web-0'))),
  ).toEqual([
    ['Delete pod', true],
    ['Skip drain', true],
  ]);
  expect(
    costsWith(
      replica('pg-0', { ...mounting('data-pg-0'), nodeName: 'web-2' }),
      ...boundVolume('shop/data-pg-0', localOn('web-2')),
    ),
  ).toEqual([
    ['Delete pod', false],
    ['Skip drain', false],
  ]);
});

test('Delete pod is not offered for a pod that would come straight back', () => {
  const tolerant = held({ ...mounting('data-pg-1'), tolerations: [{ operator: 'Exists' }] });
  const { remedies = [] } = stalledBy(tolerant, ...boundVolume('shop/data-pg-1', localOn('web-1'))) ?? {};
  expect(remedies.map(({ label }) => label)).toEqual(['Skip drain']);
});

test('no new node is offered to a pod whose volume it could not reach', () => {
  const pending = replica('pg-0', { ...mounting('data-pg-0'), ...asking({ cpu: '1' }) });
  const groupsOffered = (zone: string) => {
    const objects = [
      machine(JOINED),
      nodeNamed('web-1'),
      pod('big', { nodeName: 'web-1', ...asking({ cpu: '2' }) }),
      pending,
      ...boundVolume('shop/data-pg-0', { ...CSI, ...pinnedBy(ZONE, zone) }),
    ];
    return diagnosePod(toPod(pending), factsOf(objects)).map(toDiagnosisView)[0]?.params;
  };
  expect(groupsOffered('west')).toMatchObject({ groups: [{ name: 'web' }] });
  expect(groupsOffered('east')).toMatchObject({
    groups: [],
    reason: { misfits: [{ kind: 'volume-affinity' }] },
  });
});

test.each([
  ['Running', 'drain-pod/completing', /^Let it finish/],
  ['Succeeded', 'drain-pod/completed', /^Delete the pod/],
])('a drain that waits for a %s pod names the rule', (phase, kind, nextStep) => {
  const rule = core('MachineDrainRule', 'runners', { spec: { drain: { behavior: 'WaitCompleted' } } });
  const runner = pod('runner', { nodeName: 'web-1' }, { status: { phase } });
  const [found] = diagnose([draining('* Pod shop/runner: waiting for completion'), cordoned, rule, runner]);
  expect(found).toMatchObject({
    kind,
    params: { rules: ['runners'] },
    nextStep: expect.stringMatching(nextStep),
  });
});
