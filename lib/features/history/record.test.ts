import fc from 'fast-check';
import { expect, it } from 'vitest';
import { describeFinding } from '@/lib/api/wording';
import { SEEDED } from '@/testing/properties';
import { neededTemplateWarnings } from './needed-templates';
import {
  emptyHistory,
  historyIn,
  isLeftOver,
  toRecord,
  trimmed,
  withRevision,
  type EndedRevision,
} from './record';

const template = (name: string) => ({
  group: 'infrastructure.cluster.x-k8s.io',
  kind: 'VSphereMachineTemplate',
  name,
});
const blueprint = (name: string) => ({
  version: 'v1.34.3',
  failureDomain: null,
  infrastructure: template(name),
});
const ended = (step: number, fullyReady = true): EndedRevision => ({
  blueprint: blueprint(`web-${step}`),
  successor: blueprint(`web-${step + 1}`),
  fullyReady,
  ready: Number(fullyReady),
  desired: 1,
  change: `change-${step}`,
  replacedAt: '2026-01-01T00:00:00Z',
  replacedBy: 'admin',
});
const owner = {
  apiVersion: 'cluster.x-k8s.io/v1beta2',
  kind: 'MachineDeployment',
  metadata: { name: 'web', namespace: 'fleet', uid: 'first' },
};
const once = withRevision(emptyHistory('web'), ended(1));

it('keeps exactly the newest revisions and the last fully Ready one, whatever came before', () => {
  fc.assert(
    fc.property(fc.array(fc.boolean(), { maxLength: 12 }), fc.nat(4), (readiness, limit) => {
      const history = readiness.reduce(
        (past, ready, index) => trimmed(withRevision(past, ended(index + 1, ready)), limit),
        emptyHistory('web'),
      );
      const expected = readiness
        .map((_, index) => index + 1)
        .filter((number) => number > readiness.length - limit || number === readiness.lastIndexOf(true) + 1);
      expect(history.revisions.map(({ number }) => number)).toEqual(expected.reverse());
      expect(history.current).toBe(readiness.length + 1);
    }),
    SEEDED,
  );
});

it('records a change once', () => {
  expect(withRevision(once, ended(1))).toEqual(once);
});

it('gives a kept kubeadm configuration to the revisions that ran it, and to no other', () => {
  const configCopies = [undefined, template('a'), undefined, template('b'), undefined];
  const { revisions } = configCopies.reduce(
    (past, configCopy, index) => withRevision(past, ended(index + 1), configCopy),
    emptyHistory('plane'),
  );
  expect(
    revisions.toReversed().map((each) => [each.blueprint.bootstrap?.name, each.successor.bootstrap?.name]),
  ).toEqual([
    ['a', 'a'],
    ['a', 'b'],
    ['b', 'b'],
    ['b', undefined],
    [undefined, undefined],
  ]);
});

it('reads what it wrote, with the fields of a later release, but not as the past of a namesake', () => {
  const history = { ...once, later: true };
  const record = toRecord(history, owner, 'production');
  expect(historyIn(record)).toEqual(history);
  expect(isLeftOver(record, owner)).toBe(false);
  expect(isLeftOver(record, { ...owner, metadata: { ...owner.metadata, uid: 'second' } })).toBe(true);
});

it.each(['', '{', '[]', '{"version":1}', '{"version":2,"group":"web","current":1,"revisions":[]}'])(
  'does not take %j for a history',
  (text) => {
    expect(
      historyIn({ ...toRecord(once, owner, 'production'), data: { 'history.json': text } }),
    ).toBeUndefined();
  },
);

it('warns of a needed template, unless its group goes too', () => {
  const records = [toRecord(once, owner, 'production')];
  const object = (name: string, namespace = 'fleet') => ({
    apiVersion: 'infrastructure.cluster.x-k8s.io/v1beta2',
    kind: 'VSphereMachineTemplate',
    metadata: { name, namespace, uid: name },
  });
  const warnings = neededTemplateWarnings(
    [object('web-1'), object('web-2'), object('web-1', 'other')],
    records,
  );
  expect(warnings).toEqual([
    {
      kind: 'needed-by-revision',
      severity: 'warning',
      subjects: [{ kind: 'VSphereMachineTemplate', namespace: 'fleet', name: 'web-1' }],
      params: { revisions: [{ revision: 1, group: 'web', fullyReady: true }] },
    },
  ]);
  expect(warnings.map(describeFinding)).toEqual([
    'Without web-1 you can no longer roll back to revision 1 of web (fully Ready).',
  ]);
  expect(neededTemplateWarnings([object('web-1'), owner], records)).toEqual([]);
});

it.each([
  ['the last that worked, although one of its nodes was not Ready', [2, 0, 0], [], [3, 1]],
  [
    'each that a machine still runs on',
    [0, 0, 0, 0],
    ['2026-01-01T12:00:00Z', '2026-01-09T00:00:00Z'],
    [4, 2],
  ],
  [
    'the one that a change began, for a machine made in its second',
    [0, 0, 0, 0],
    ['2026-01-02T00:00:00Z'],
    [4, 3],
  ],
  [
    'the one that a change ended, for a machine made a second before',
    [0, 0, 0, 0],
    ['2026-01-01T23:59:59Z'],
    [4, 2],
  ],
])('keeps %s', (_, readyCounts, machinesMadeAt, kept) => {
  const history = readyCounts.reduce(
    (past, ready, index) =>
      withRevision(past, {
        ...ended(index + 1, false),
        ready,
        desired: 3,
        replacedAt: `2026-01-0${index + 1}T00:00:00.400Z`,
      }),
    emptyHistory('web'),
  );
  expect(trimmed(history, 1, machinesMadeAt).revisions.map(({ number }) => number)).toEqual(kept);
});
