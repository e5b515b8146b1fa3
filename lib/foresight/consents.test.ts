import { describe, expect, test } from 'vitest';
import { reviewOf } from '@/testing/foresight/review';
import {
  changeWeb,
  DRAIN,
  drainTimeout,
  FORBIDDEN,
  LOCAL_DATA,
  NO_SCHEDULE,
  SCALE_DOWN,
} from '@/testing/foresight/samples';
import type { Scenario } from '@/testing/foresight/scenario';
import type { NeighbourRow } from '@/testing/foresight/tables';
import { describeConsent } from '@/lib/api/wording';
import { lossConsents } from './consents';
import type { Loss } from './kinds';
import { subjectKey } from './subjects';

const api = { name: 'api', on: ['web-1', 'web-2'] };
const strict = { ...api, budgets: [{ name: 'keep-api', allows: 0 }] };
const subjects = ['Deployment/shop/api'];

function consentsOf(scenario: Scenario) {
  return lossConsents(reviewOf(scenario).foresight).map((consent) => ({
    kind: consent.kind,
    subjects: consent.subjects.map(subjectKey),
    label: describeConsent(consent),
  }));
}

const ROWS: Record<Loss['kind'], NeighbourRow & { label: string }> = {
  deleted: {
    when: 'a node goes without a drain',
    scenario: { workloads: [api], change: { deletes: ['Node/web-1'] } },
    subjects,
    label: 'I accept that 1 pod is deleted at once.',
    unless: 'it is drained',
    neighbour: { change: DRAIN },
  },
  'not-recreated': {
    when: 'a pod without a controller is evicted',
    scenario: { workloads: [{ ...api, kind: 'Pod' }], change: DRAIN },
    subjects: ['Pod/shop/api-0'],
    label: 'I accept that 1 pod is gone for good.',
    unless: 'a workload only loses every replica for a time',
    neighbour: { workloads: [{ ...api, on: ['web-1'] }] },
  },
  'local-data': {
    when: 'a pod with an emptyDir is evicted',
    scenario: {
      workloads: [
        { ...api, podSpec: LOCAL_DATA },
        { ...api, name: 'stateless' },
      ],
      change: DRAIN,
    },
    subjects,
    label: 'I accept that 1 pod loses its local data.',
    unless: 'it keeps running',
    neighbour: { change: changeWeb({ taints: [NO_SCHEDULE] }) },
  },
  stranded: {
    when: 'a pod stays Pending',
    scenario: { workloads: [{ ...api, cpu: 3 }], change: DRAIN },
    subjects,
    label: 'I accept that 1 pod will stay Pending.',
    unless: 'it only waits for a new machine',
    neighbour: { change: { deletes: ['Machine/web-1'] } },
  },
  'drain-timeout': {
    when: 'a drain times out',
    scenario: { groups: [{ name: 'web', spec: drainTimeout(60) }], workloads: [strict], change: SCALE_DOWN },
    subjects,
    label: 'I accept that pods are destroyed when the drain times out.',
    unless: 'it only stalls',
    neighbour: { groups: [{ name: 'web' }] },
  },
  'pods-unknown': {
    when: 'a drain meets pods that cannot be read',
    scenario: { unreadable: FORBIDDEN, change: DRAIN },
    label: 'I accept that the effect on pods is not known.',
    unless: 'no pod is taken away',
    neighbour: { change: changeWeb({ taints: [NO_SCHEDULE] }) },
  },
};

describe.each(Object.entries(ROWS))(
  '%s',
  (kind, { when, scenario, subjects = [], label, unless, neighbour }) => {
    test(`takes a consent when ${when}`, () => {
      expect(consentsOf(scenario)).toEqual([{ kind, subjects, label }]);
    });

    test(`takes none when ${unless}`, () => {
      expect(consentsOf({ ...scenario, ...neighbour })).toEqual([]);
    });
  },
);

test('each kind of loss has its own consent', () => {
  const workloads = [
    { ...api, cpu: 3 },
    { name: 'shell', kind: 'Pod' as const, on: ['web-1'], podSpec: LOCAL_DATA },
  ];
  expect(consentsOf({ workloads, change: DRAIN })).toMatchObject([
    { kind: 'stranded', subjects },
    { kind: 'not-recreated', subjects: ['Pod/shop/shell-0'] },
    { kind: 'local-data', subjects: ['Pod/shop/shell-0'] },
  ]);
});

test('drains with different timeouts share one consent, which names the workloads of all', () => {
  const consents = consentsOf({
    groups: [
      { name: 'batch', spec: drainTimeout(60) },
      { name: 'web', spec: drainTimeout(600) },
    ],
    workloads: [strict, { name: 'db', on: ['batch-1'], budgets: [{ allows: 0 }] }],
    change: { deletes: ['Machine/batch-1', 'Machine/web-1'] },
  });
  expect(consents).toMatchObject([{ kind: 'drain-timeout', subjects: ['Deployment/shop/db', ...subjects] }]);
});
