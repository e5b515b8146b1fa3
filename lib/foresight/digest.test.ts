import { isSubset, range } from 'es-toolkit';
import { describe, expect, test } from 'vitest';
import { SKIP_DRAIN } from '@/lib/capi/deletion';
import { reviewOf } from '@/testing/foresight/review';
import {
  changeWeb,
  DRAIN,
  drainTimeout,
  FORBIDDEN,
  LOCAL_DATA,
  NO_SCHEDULE,
  ROLLOUT,
  SCALE_DOWN,
} from '@/testing/foresight/samples';
import type { Scenario } from '@/testing/foresight/scenario';
import type { WorkloadFacts } from '@/testing/foresight/workloads';
import { foresightDigestItems } from './digest';

/** `withMachines: false` leaves only what is predicted. */
function itemsOf(scenario: Scenario, withMachines = true) {
  const { foresight, effects } = reviewOf(scenario);
  return foresightDigestItems(foresight, withMachines ? effects : []).map((item) => JSON.stringify(item));
}

const covers = (reviewed: Scenario, fresh: Scenario) => isSubset(itemsOf(reviewed), itemsOf(fresh));
const draining = (...workloads: WorkloadFacts[]): Scenario => ({ workloads, change: DRAIN });

const api = { name: 'api', on: ['web-1', 'web-2'], cpu: 0 };
const cache = { ...api, name: 'cache', podSpec: LOCAL_DATA };
const strict = { ...api, budgets: [{ allows: 0 }] };
const many = range(150).map((index) => ({ ...cache, name: `cache${index}` }));
const timesOut = { groups: [{ name: 'web', spec: drainTimeout(60) }], change: SCALE_DOWN };
const tainting = { change: changeWeb({ taints: [NO_SCHEDULE] }) };
const twoGroups = [{ name: 'batch' }, { name: 'web' }];
const bothRoll = {
  groups: twoGroups,
  change: { groups: { batch: { image: 'new' }, web: { image: 'new' } } },
};

describe.each<[string, Scenario, Scenario]>([
  ["another workload's local data", draining(cache), draining(cache, { ...cache, name: 'db' })],
  [
    'local data of the same name in another namespace',
    draining(cache),
    draining(cache, { ...cache, namespace: 'other' }),
  ],
  [
    'local data of another kind of workload',
    draining(cache),
    draining(cache, { ...cache, kind: 'StatefulSet' }),
  ],
  ['one more workload after 150', draining(...many), draining(...many, cache)],
  [
    'another kind of loss for the same workload',
    draining({ ...cache, on: ['web-1', 'web-2'] }),
    draining({ ...cache, cpu: 3 }),
  ],
  [
    'another pod without a controller',
    draining({ ...api, kind: 'Pod' }),
    draining({ ...api, kind: 'Pod', on: ['web-1', 'web-1'] }),
  ],
  ['another budget that stalls', draining(strict), draining(strict, { ...strict, name: 'db' })],
  [
    'another workload under a budget whose drain times out',
    { ...timesOut, workloads: [strict] },
    { ...timesOut, workloads: [strict, { ...api, name: 'db', labels: { app: 'api' } }] },
  ],
  ['an outage', draining(api), draining({ ...api, on: ['web-1'] })],
  [
    'a workload that cannot return',
    { ...tainting, workloads: [api] },
    { ...tainting, workloads: [api, cache] },
  ],
  ['pods that cannot be read', draining(), { ...draining(), unreadable: FORBIDDEN }],
  [
    'a rollout under way',
    { change: changeWeb({ replicas: 3 }) },
    { groups: [{ name: 'web', machines: [{}, { outdated: true }] }], change: changeWeb({ replicas: 3 }) },
  ],
  ["another group's machines", { groups: twoGroups, change: ROLLOUT }, bothRoll],
])('%s', (_, without, withIt) => {
  test('needs a new review when it comes', () => expect(covers(without, withIt)).toBe(false));
  test('is covered when it goes', () => expect(covers(withIt, without)).toBe(true));
});

test.each<[string, Scenario, Scenario]>([
  [
    'more pods of the same workload lose their data',
    draining(cache),
    draining({ ...cache, on: ['web-1', 'web-1', 'web-2'] }),
  ],
  [
    'the pod that loses its data has another name',
    draining(cache),
    draining({ ...cache, on: ['web-2', 'web-1'] }),
  ],
  ['a pod arrives that only moves', draining(cache), draining(cache, api)],
  ['a pod of a budget that stalls is no longer ready', draining(strict), draining({ ...strict, unready: 1 })],
  [
    'a machine is no longer ready',
    { change: ROLLOUT },
    { groups: [{ name: 'web', machines: [{}, { ready: false }] }], change: ROLLOUT },
  ],
])('it is covered when %s', (_, reviewed, fresh) => {
  expect(covers(reviewed, fresh)).toBe(true);
});

test.each<[string, Partial<Scenario>]>([
  ['another machine goes', { groups: [{ name: 'web', machines: [{}, { markedForDeletion: true }] }] }],
  ['more machines go', { groups: [{ name: 'web', machines: 3 }] }],
  ['the cluster has been frozen', { frozen: true }],
])('it needs a new review when %s', (_, difference) => {
  expect(covers({ change: SCALE_DOWN }, { change: SCALE_DOWN, ...difference })).toBe(false);
});

describe.each<[string, Partial<WorkloadFacts>, object?]>([
  ['stranded', { podSpec: { nodeSelector: { 'kubernetes.io/hostname': 'web-1' } } }],
  ['stall', { budgets: [{ allows: 0 }] }],
  ['drain-timeout', { budgets: [{ allows: 0 }] }, drainTimeout(60)],
  ['deleted', {}, { template: { metadata: { annotations: { [SKIP_DRAIN]: '' } } } }],
  ['not-recreated', { kind: 'Pod' }],
  ['local-data', { podSpec: LOCAL_DATA }],
  ['outage', {}],
])('%s', (kind, facts, spec) => {
  // The machines are of the same age, so only the order Random says which goes.
  const itemsUnder = (order: string) =>
    itemsOf(
      {
        groups: [{ name: 'web', spec: { ...spec, deletion: { order } } }],
        workloads: [{ ...api, on: ['web-1'], ...facts }],
        change: SCALE_DOWN,
      },
      false,
    ).filter((item) => JSON.parse(item)[0] === kind);

  test('is covered when "will" becomes "may", and needs a new review when "may" becomes "will"', () => {
    const [will, may] = [itemsUnder('Random'), itemsUnder('Oldest')];
    expect(may).not.toEqual([]);
    expect(isSubset(will, may)).toBe(true);
    expect(isSubset(may, will)).toBe(false);
  });
});

test('it needs a new review when some pod will stay Pending, although it is still open whose', () => {
  const workloads: WorkloadFacts[] = [
    { name: 'api', on: ['web-1'], cpu: 2 },
    { name: 'db', on: ['web-1'], cpu: 2 },
    { name: 'agent', kind: 'DaemonSet', on: ['web-2'], cpu: 2 },
  ];
  const itemsUnder = (order: string) =>
    itemsOf(
      { groups: [{ name: 'web', spec: { deletion: { order } } }], workloads, change: SCALE_DOWN },
      false,
    );
  const news = itemsUnder('Random').filter((item) => !itemsUnder('Oldest').includes(item));
  expect(news).toContain('["stranded","will"]');
});
