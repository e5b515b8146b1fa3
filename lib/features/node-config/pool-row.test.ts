import { expect, test } from 'vitest';
import { condition, factsOf, group, JOINED, machine } from '@/testing/diagnosis';
import { groupPool } from './pool-row';

test.each([
  ['joining', {}, null],
  [
    'degraded',
    { status: { ...JOINED.status, conditions: [condition('NodeReady', 'False')] } },
    { kind: 'not-ready' },
  ],
])('without its Node in sight, a machine that is not Ready is %s', (state, patch, degradation) => {
  const { groups, objects, machines } = factsOf([group(), machine(patch)]);
  const members = machines.map((each) => ({ machine: each }));
  expect(groupPool({ group: groups[0], objects }, members, false).nodes).toMatchObject([
    { state, degradation },
  ]);
});
