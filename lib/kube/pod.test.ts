import { expect, test } from 'vitest';
import { condition, pod } from '@/testing/diagnosis';
import { awaitsNode, toPod } from './pod';

const gated = { status: { conditions: [condition('PodScheduled', 'False', 'SchedulingGated')] } };

test.each([
  ['a pending pod', pod('web'), true],
  ['a pod that has one', pod('web', { nodeName: 'web-1' }), false],
  ['a gated pod', pod('web', { schedulingGates: [{ name: 'quota' }] }, gated), false],
])('whether %s awaits a node', (_, object, awaits) => {
  expect(awaitsNode(toPod(object))).toBe(awaits);
});
