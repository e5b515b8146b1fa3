import { expect, test } from 'vitest';
import type { Misfit } from './fit';
import { whyNoNodeFits } from './no-fit';

const cpu = (free: number): Misfit => ({ kind: 'resource', name: 'cpu', wanted: 4, free });
const cordon: Misfit = { kind: 'cordon' };
const taint: Misfit = { kind: 'taint', taint: { key: 'gpu', effect: 'NoSchedule' } };
const selector: Misfit = { kind: 'selector', key: 'tier', value: 'gold' };

test.each<[string, Misfit[][], Misfit[]]>([
  ['the node with the most room', [[cpu(1)], [cpu(3)], [cpu(2)]], [cpu(3)]],
  ['a full node before a cordoned one', [[cordon], [cpu(0)]], [cpu(0)]],
  ['a cordoned node before a tainted one', [[taint], [cordon]], [cordon]],
  ['a tainted node before one that the pod does not select', [[selector], [taint]], [taint]],
  ['only the rules of a node that is also full', [[cordon, taint, cpu(0)]], [cordon, taint]],
])('the reason names %s', (_, byNode, misfits) => {
  expect(whyNoNodeFits(byNode)).toEqual({ kind: 'closest-node', misfits });
});

test('without nodes, that is the reason', () => {
  expect(whyNoNodeFits([])).toEqual({ kind: 'no-nodes' });
});
