import { expect, test } from 'vitest';
import { ANNOTATION } from '@/lib/capi/api';
import type { GroupFacts } from '@/testing/foresight/groups';
import { reviewOf } from '@/testing/foresight/review';
import {
  changeWeb,
  GOLD,
  ON_DELETE,
  rollingUpdate,
  ROLLOUT,
  SCALE_DOWN,
  TIED_WEB,
} from '@/testing/foresight/samples';
import { objectsOf, type ChangeFacts } from '@/testing/foresight/scenario';
import { objectsAfter } from './machines';

const NOTHING = { group: 'web', added: 0, removed: 0, replaced: 0, outdated: 0, going: [], certain: true };
const BOTH = ['web-1', 'web-2'];
const halfRolled = [{}, { outdated: true }];
const paused = { [ANNOTATION.paused]: '' };

function effectsOn(web: Partial<GroupFacts>, change: ChangeFacts) {
  const { effects } = reviewOf({ groups: [{ name: 'web', ...web }], change });
  return effects.map(({ going, pace, rolls, ...effect }) => ({
    ...effect,
    going: going.map(({ name }) => name),
  }));
}

test.each<[string, Partial<GroupFacts>, ChangeFacts, object]>([
  ['a higher count', {}, changeWeb({ replicas: 5 }), { added: 3 }],
  ['a lower count', {}, SCALE_DOWN, { removed: 1, going: ['web-1'] }],
  [
    'a lower count with an unready machine',
    { machines: [{}, { ready: false }] },
    SCALE_DOWN,
    { removed: 1, going: ['web-2'] },
  ],
  [
    'a lower count with a marked machine',
    { machines: [{ ready: false }, { markedForDeletion: true }] },
    SCALE_DOWN,
    { removed: 1, going: ['web-2'] },
  ],
  [
    'a lower count among machines of one age',
    TIED_WEB,
    SCALE_DOWN,
    { removed: 1, going: BOTH, certain: false },
  ],
  [
    'a lower count during a rollout',
    { machines: halfRolled },
    SCALE_DOWN,
    { removed: 1, going: BOTH, certain: false },
  ],
  [
    'a lower count of a MachinePool',
    { kind: 'MachinePool' },
    SCALE_DOWN,
    { removed: 1, going: BOTH, certain: false },
  ],
  [
    'a lower count of a control plane',
    { kind: 'KubeadmControlPlane' },
    SCALE_DOWN,
    { removed: 1, going: BOTH, certain: false },
  ],
  ['a count of 0', TIED_WEB, changeWeb({ replicas: 0 }), { removed: 2, going: BOTH }],
  ['another template', {}, ROLLOUT, { replaced: 2, going: BOTH }],
  ['another version', {}, changeWeb({ version: 'v1.35.0' }), { replaced: 2, going: BOTH }],
  [
    'a restart',
    {},
    changeWeb({ spec: { rollout: { after: '2026-05-01T00:00:00Z' } } }),
    { replaced: 2, going: BOTH },
  ],
  [
    'another template and a lower count',
    {},
    changeWeb({ image: 'new', replicas: 1 }),
    { removed: 1, replaced: 1, going: BOTH },
  ],
  ['another template under OnDelete', { spec: ON_DELETE }, ROLLOUT, { outdated: 2 }],
  [
    'another template in a paused group',
    { annotations: paused },
    ROLLOUT,
    { replaced: 2, going: BOTH, heldBy: 'group' },
  ],
  ['a roll back', { machines: halfRolled }, changeWeb({ image: 'old' }), { replaced: 1, going: ['web-1'] }],
  [
    'the end of OnDelete',
    { machines: halfRolled, spec: ON_DELETE },
    changeWeb({ spec: {} }),
    { replaced: 1, going: ['web-2'] },
  ],
  [
    'a lower count in a paused group that has yet to grow',
    { replicas: 5, annotations: paused },
    changeWeb({ replicas: 1 }),
    { removed: 1, going: ['web-1'], heldBy: 'group' },
  ],
  [
    'the end of a pause in which the count was raised',
    { replicas: 3, annotations: paused },
    changeWeb({ annotations: {} }),
    { added: 1 },
  ],
  ['a deleted Machine', {}, { deletes: ['Machine/web-2'] }, { replaced: 1, going: ['web-2'] }],
  [
    'a deleted Machine and a lower count',
    {},
    { ...SCALE_DOWN, deletes: ['Machine/web-2'] },
    { removed: 1, going: ['web-2'] },
  ],
  [
    'a deleted group',
    { machines: [{}, { deleting: true }] },
    { groups: { web: null } },
    { removed: 1, going: ['web-1'] },
  ],
  ['a new group', {}, { groups: { batch: { replicas: 3 } } }, { group: 'batch', added: 3 }],
])('the effect of %s', (_, web, change, effect) => {
  expect(effectsOn(web, change)).toEqual([{ ...NOTHING, ...effect }]);
});

test.each<[string, Partial<GroupFacts>, ChangeFacts]>([
  ['a label in place', {}, changeWeb({ labels: GOLD })],
  ['another pace during a rollout', { machines: halfRolled }, changeWeb({ spec: rollingUpdate(2, 0) })],
  [
    'a lower count that only takes back what a pause has held',
    { replicas: 5, annotations: paused },
    changeWeb({ replicas: 3 }),
  ],
  [
    'a lower count for machines that could never be made',
    { machines: 0, replicas: 2, lacksTemplate: true },
    changeWeb({ replicas: 0 }),
  ],
  ['a pause while the group grows', { replicas: 5 }, changeWeb({ annotations: paused })],
  ['another template without machines', { machines: 0 }, ROLLOUT],
  ['the end of a pause in which nothing changed', { annotations: paused }, changeWeb({ annotations: {} })],
])('%s has no effect on machines', (_, web, change) => {
  expect(effectsOn(web, change)).toEqual([]);
});

test.each([
  [1, 0, { atOnce: 1, fewestAvailable: 5, mostExisting: 6 }],
  [0, 1, { atOnce: 1, fewestAvailable: 4, mostExisting: 5 }],
  [0, '10%', { atOnce: 1, fewestAvailable: 4, mostExisting: 5 }],
  ['50%', '50%', { atOnce: 5, fewestAvailable: 3, mostExisting: 8 }],
  [9, 0, { atOnce: 5, fewestAvailable: 5, mostExisting: 10 }],
])('five machines with maxSurge %s and maxUnavailable %s roll at the pace %j', (surge, unavailable, pace) => {
  const groups = [{ name: 'web', machines: 5, spec: rollingUpdate(surge, unavailable) }];
  expect(reviewOf({ groups, change: ROLLOUT }).effects).toMatchObject([{ pace }]);
});

test('deleted machines all go at once, without a surge', () => {
  const change = { deletes: ['Machine/web-1', 'Machine/web-2'] };
  expect(reviewOf({ groups: [{ name: 'web', machines: 3 }], change }).effects).toMatchObject([
    { pace: { atOnce: 2, fewestAvailable: 1, mostExisting: 3 } },
  ]);
});

test('the objects after a plan have its writes to the management cluster, and no others', () => {
  const { management, writes } = objectsOf({
    groups: [{ name: 'web' }, { name: 'old' }],
    change: {
      groups: { web: { replicas: 5 }, old: null, new: {} },
      nodes: { 'web-1': { spec: { unschedulable: true } } },
    },
  });
  expect(
    objectsAfter(management, writes).filter(({ kind }) => ['MachineDeployment', 'Node'].includes(kind)),
  ).toMatchObject([{ metadata: { name: 'web' }, spec: { replicas: 5 } }, { metadata: { name: 'new' } }]);
});
