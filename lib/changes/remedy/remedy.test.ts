import { expect, test } from 'vitest';
import type { Plan } from '@/lib/changes/plan';
import { ago, condition, core, JOINED, machine, node, pod } from '@/testing/diagnosis';
import { planDeletePod } from './delete-pod';
import { planMarkOutOfService } from './out-of-service';
import { planSkipStep } from './skip-step';

const DELETED = { metadata: { deletionTimestamp: ago(5) } };
const DELETE_POD = { type: 'delete-pod', pod: { namespace: 'shop', name: 'db-0' }, node: 'web-1' } as const;
const SKIP = { type: 'skip-drain', machine: 'web-1' } as const;
const db = (patch = {}) => pod('db-0', { nodeName: 'web-1' }, patch);
const kinds = ({ warnings }: Plan) => warnings.map(({ kind }) => kind);

test.each([
  ['gone', planDeletePod(DELETE_POD, undefined, [])],
  ['moved', planDeletePod(DELETE_POD, db({ spec: { nodeName: 'web-2' } }), [])],
  [
    'mirror',
    planDeletePod(DELETE_POD, db({ metadata: { annotations: { 'kubernetes.io/config.mirror': 'x' } } }), []),
  ],
  ['already-deleting', planDeletePod(DELETE_POD, db(DELETED), [])],
  ['not-deleting', planSkipStep(SKIP, machine(JOINED), core('Cluster', 'prod'))],
  ['gone', planSkipStep(SKIP, machine(JOINED, DELETED), core('Cluster', 'another'))],
  ['node-ready', planMarkOutOfService('web-1', node())],
])('a remedy is refused as %s', (kind, plan) => {
  expect(plan).toMatchObject({ blockers: [{ kind }], writes: [] });
});

test('a deletion warns of  budgets that could not be read', () => {
  expect(kinds(planDeletePod(DELETE_POD, db(), undefined))).toEqual(['pod-deleted', 'budgets-unknown']);
});

test('a skip says that a pause will keep it from working', () => {
  const plan = planSkipStep(
    SKIP,
    machine(JOINED, DELETED),
    core('Cluster', 'prod', { spec: { paused: true } }),
  );
  expect(kinds(plan)).toEqual(['skip-drain', 'paused']);
});

test('marking a node keeps its other taints whole, doubts a kubelet that spoke, and is done once', () => {
  const taint = { key: 'node.kubernetes.io/not-ready', effect: 'NoExecute', timeAdded: ago(5) };
  const plan = planMarkOutOfService(
    'web-1',
    node({ spec: { taints: [taint] }, status: { conditions: [condition('Ready', 'False')] } }),
  );
  const after = plan.writes[0]?.after;
  expect(after).toMatchObject({ spec: { taints: [taint, { key: 'node.kubernetes.io/out-of-service' }] } });
  expect(kinds(plan)).toContain('kubelet-reported');
  expect(planMarkOutOfService('web-1', after).writes).toEqual([]);
});
