import { expect, test } from 'vitest';
import { describeConsent } from '@/lib/api/wording';
import type { Proposal } from '@/lib/plan/proposal';
import { ago, condition, core, JOINED, machine, node, pod } from '@/testing/diagnosis';
import { planDeletePod } from './delete-pod';
import { planMarkOutOfService } from './out-of-service';
import { planSkipStep } from './skip-step';

const DELETED = { metadata: { deletionTimestamp: ago(5) } };
const DELETE_POD = { type: 'delete-pod', pod: { namespace: 'shop', name: 'db-0' }, node: 'web-1' } as const;
const SKIP = { type: 'skip-drain', machine: 'web-1' } as const;
const db = (patch = {}) => pod('db-0', { nodeName: 'web-1' }, patch);
const kinds = ({ plan }: Proposal) =>
  plan.findings.filter(({ severity }) => severity === 'warning').map(({ kind }) => kind);

test.each([
  ['gone/remedy-pod', planDeletePod(DELETE_POD, undefined, [])],
  ['moved/pod', planDeletePod(DELETE_POD, db({ spec: { nodeName: 'web-2' } }), [])],
  [
    'mirror',
    planDeletePod(DELETE_POD, db({ metadata: { annotations: { 'kubernetes.io/config.mirror': 'x' } } }), []),
  ],
  ['already-deleting', planDeletePod(DELETE_POD, db(DELETED), [])],
  ['not-deleting', planSkipStep(SKIP, machine(JOINED), core('Cluster', 'prod'))],
  ['gone/remedy-machine', planSkipStep(SKIP, machine(JOINED, DELETED), core('Cluster', 'another'))],
  ['node-ready', planMarkOutOfService('web-1', node())],
])('a remedy is refused as %s', (kind, { plan }) => {
  expect(plan).toMatchObject({ findings: [{ kind, severity: 'blocker' }], writes: [], consents: [] });
});

test.each([
  ['stop-pod', 'Pod', 'Stop shop/db-0 now', planDeletePod(DELETE_POD, db(), [])],
  [
    'remove-finalizers',
    'Pod',
    'Give up the clean-up of example.com/backup',
    planDeletePod(
      DELETE_POD,
      db({ metadata: { ...DELETED.metadata, finalizers: ['example.com/backup'] } }),
      [],
    ),
  ],
  [
    'skip-drain',
    'Machine',
    'Destroy web-1 with its pods still on it',
    planSkipStep(SKIP, machine(JOINED, DELETED), core('Cluster', 'prod')),
  ],
  [
    'skip-volume-wait',
    'Machine',
    'Destroy web-1 with its volumes still attached',
    planSkipStep({ ...SKIP, type: 'skip-volume-wait' }, machine(JOINED, DELETED), core('Cluster', 'prod')),
  ],
  [
    'node-powered-off',
    'Node',
    'I have confirmed that web-1 is powered off',
    planMarkOutOfService('web-1', node({ status: { conditions: [condition('Ready', 'Unknown')] } })),
  ],
])('a remedy asks for the consent %s, about its %s', (kind, subjectKind, label, { plan }) => {
  expect(plan.consents).toMatchObject([{ kind, subjects: [{ kind: subjectKind }] }]);
  expect(plan.consents.map(describeConsent)).toEqual([label]);
});

test('a deletion warns of budgets that could not be read', () => {
  expect(kinds(planDeletePod(DELETE_POD, db(), undefined))).toEqual([
    'pod-deleted',
    'budgets-unknown/delete-pod',
  ]);
});

test('a skip says that a pause will keep it from working', () => {
  const proposal = planSkipStep(
    SKIP,
    machine(JOINED, DELETED),
    core('Cluster', 'prod', { spec: { paused: true } }),
  );
  expect(kinds(proposal)).toEqual(['skip-drain', 'paused/machine-deletion']);
});

test('marking a node keeps its other taints whole, doubts a kubelet that spoke, and is done once', () => {
  const taint = { key: 'node.kubernetes.io/not-ready', effect: 'NoExecute', timeAdded: ago(5) };
  const proposal = planMarkOutOfService(
    'web-1',
    node({ spec: { taints: [taint] }, status: { conditions: [condition('Ready', 'False')] } }),
  );
  const after = proposal.plan.writes[0]?.after;
  expect(after).toMatchObject({ spec: { taints: [taint, { key: 'node.kubernetes.io/out-of-service' }] } });
  expect(kinds(proposal)).toContain('kubelet-reported');
  expect(planMarkOutOfService('web-1', after).plan.writes).toEqual([]);
});
