import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import type { Session } from '@/server/fleet/session';
import type { Caller } from '@/server/kube/caller';
import { PODS } from '@/server/readers/pod-watch';
import { SharedAnswers } from './shared-answers';

const CLUSTER = { namespace: 'fleet', name: 'prod' };
const user = (username: string, groups: string[] = []): Caller => ({ kind: 'user', username, groups });

type Reading = (session: Session) => unknown;
const management: Reading = ({ fleet, caller }) => fleet.management.store.read(caller, PODS);
const workload: Reading = ({ fleet, caller }) => fleet.workload(CLUSTER).store.read(caller, PODS);
const both: Reading = (session) => Promise.all([management(session), workload(session)]);

/** Each answer is the number of the run that worked it out. */
function setUp(lifeMs = 60_000) {
  const versions = { management: 0, workload: 0 };
  const signals = { round: 0 };
  const connection = (side: keyof typeof versions) => ({
    api: { as: () => ({}) },
    store: {
      async read({ groups }) {
        const version = versions[side];
        // Here a group is the right to one namespace, and only in the workload cluster.
        const onlyIn = side === 'workload' && groups.length > 0 ? new Set(groups) : undefined;
        const state = { status: groups.includes('banned') ? 'forbidden' : 'live' };
        return { state, onlyIn, isCurrent: () => versions[side] === version };
      },
    },
  });
  const fleet = { signals, management: connection('management'), workload: () => connection('workload') };
  const answers = new SharedAnswers(lifeMs);
  let runs = 0;
  async function ask({ read = both, caller = user('ann'), address = '/pods', state = 'live' } = {}) {
    const { json } = await answers.get({ fleet, caller } as unknown as Session, address, async (session) => {
      await read(session);
      return { state, run: ++runs };
    });
    return JSON.parse(json).run;
  }
  return { ask, versions, signals };
}

test('an answer is shared only for the same address, among those who are shown the same objects', async () => {
  const { ask } = setUp();
  expect([await ask(), await ask(), await ask({ caller: user('bob') })]).toEqual([1, 1, 1]);
  expect(await ask({ address: '/pods?q=a' })).toBe(2);
  expect(await ask({ caller: user('ann', ['shop']) })).toBe(3);
  expect(await ask({ caller: user('bob', ['shop']) })).toBe(3);
  expect(await ask({ caller: user('bob', ['bank']) })).toBe(4);
  expect(await ask({ caller: user('eve') })).toBe(1);
  expect(await ask({ read: management, address: '/groups' })).toBe(5);
  expect(await ask({ read: management, address: '/groups', caller: user('eve', ['banned']) })).toBe(6);
});

test.each([
  ['read the name', (s) => s.caller.username],
  ['wrote the caller out', (s) => JSON.stringify(s.caller)],
  ['copied the caller', (s) => s.fleet.management.store.read({ ...s.caller }, PODS)],
])('an answer that %s stays with that person', async (_, look) => {
  const { ask } = setUp();
  const read = (session) => (look(session), both(session));
  expect([await ask({ read }), await ask({ read }), await ask({ read, caller: user('bob') })]).toEqual([
    1, 1, 2,
  ]);
});

test.each(['management', 'workload'] as const)(
  'a change in the %s store ends it at the next signal',
  async (side) => {
    const { ask, versions, signals } = setUp();
    await ask();
    versions[side]++;
    expect(await ask()).toBe(1);
    signals.round++;
    expect(await ask()).toBe(2);
  },
);

test('a signal about a store that it did not read leaves it', async () => {
  const { ask, versions, signals } = setUp();
  await ask({ read: management });
  versions.workload++;
  signals.round++;
  expect(await ask({ read: management })).toBe(1);
});

test('it ends with age, though nothing has changed', async () => {
  const { ask } = setUp(5);
  await ask();
  await sleep(20);
  expect(await ask()).toBe(2);
});

test.each<[string, Reading]>([
  ['read no store', () => undefined],
  ['also asked the management cluster', (s) => (s.fleet.management.api.as(s.caller), both(s))],
  ['also asked a workload cluster', (s) => (s.fleet.workload(CLUSTER).api.as(s.caller), both(s))],
])('an answer that %s is not shared', async (_, read) => {
  const { ask } = setUp();
  expect([await ask({ read }), await ask({ read })]).toEqual([1, 2]);
});

test('an answer that is still loading is not shared', async () => {
  const { ask } = setUp();
  expect([await ask({ state: 'loading' }), await ask(), await ask()]).toEqual([1, 2, 2]);
});

test('a failure is not shared', async () => {
  const { ask } = setUp();
  const read: Reading = async (session) => {
    await both(session);
    throw new Error('broken');
  };
  await expect(ask({ read })).rejects.toThrow('broken');
  expect(await ask()).toBe(1);
});

test('the address that was asked for longest ago makes room', async () => {
  const { ask } = setUp();
  for (let page = 1; page <= 501; page++) await ask({ address: `/${page}` });
  expect([await ask({ address: '/2' }), await ask({ address: '/1' })]).toEqual([2, 502]);
});
