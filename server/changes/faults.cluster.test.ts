// `npm run test:faults` tries every fault at every write. Without NODEDECK_FAULTS, each change meets one.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { expect, onTestFinished, test } from 'vitest';
import type { Change } from '@/lib/api/changes';
import { CHANGE_LABEL } from '@/lib/features/activity/change-event';
import { describeWrite } from '@/lib/plan/wording';
import { targetOf, type Write } from '@/lib/plan/write';
import type { ApplyResult } from '@/lib/api/review';
import { openProxy } from '@/testing/connection';
import { agreementTo, openConsole, scratchGroup } from '@/testing/console';
import type { Fault, Injected, SeenRequest } from '@/testing/fault-rules';
import { openRollouts } from '@/testing/rollouts';
import { deleteGroup, machinesOf, waitForReady, type TestGroup } from '@/testing/groups';
import { FROM_SOURCE, sharedSandbox, type TestSandbox } from '@/testing/sandbox';
import { assess } from './assess';

const FAULTS: Record<string, Fault | 'kill-before' | 'kill-after'> = {
  'a lost request': { type: 'drop-request' },
  'a lost reply': { type: 'drop-reply' },
  409: { type: 'status', code: 409 },
  429: { type: 'status', code: 429, retryAfterSeconds: 0 },
  500: { type: 'status', code: 500 },
  'a killed console': 'kill-before',
  'a console that is killed after it': 'kill-after',
};

interface Bench {
  sandbox: TestSandbox;
  app: ReturnType<typeof openConsole>;
  group: TestGroup;
}

interface Subject {
  writes: number;
  replicas?: number;
  /** The write that ends a revision of the group. */
  revises?: number;
  quick: [write: number, fault: string];
  change(bench: Bench): Promise<Change>;
}

const CHECK = {
  conditions: [{ type: 'Ready', status: 'False', timeout: 300 }],
  startupTimeout: null,
  maxUnhealthy: null,
  unhealthyRange: null,
};
const firstNode = async ({ sandbox, group }: Bench) => (await machinesOf(sandbox, group))[0].metadata.name;

const CHANGES: Record<string, Subject> = {
  'a resize with a new script': {
    writes: 3,
    replicas: 1,
    revises: 2,
    quick: [2, 'a console that is killed after it'],
    change: ({ app, group }) =>
      app.edit(group.name, ({ template }) => ({
        template: { ...template, numCPUs: 4 },
        startupScript: '#!/bin/sh\n',
      })),
  },
  'a new group': {
    writes: 4,
    quick: [1, 'a killed console'],
    async change({ sandbox, group }) {
      const name = `${group.name}-b`;
      onTestFinished(() => deleteGroup(sandbox, { ...group, name }));
      return {
        type: 'create-group',
        name,
        origin: { source: group.name },
        settings: { replicas: 0, healthChecks: [{ ...CHECK, name }] },
      };
    },
  },
  'the deletion of a group': {
    writes: 3,
    quick: [1, '500'],
    change: async ({ group }) => ({ type: 'delete-group', group }),
  },
  'remove and shrink': {
    writes: 2,
    replicas: 2,
    quick: [1, '429'],
    change: async (bench) => ({ type: 'remove-and-shrink', nodes: [await firstNode(bench)] }),
  },
  'the start of maintenance': {
    writes: 2,
    replicas: 1,
    quick: [1, 'a lost request'],
    change: async (bench) => ({
      type: 'start-maintenance',
      nodes: [await firstNode(bench)],
      reason: 'A disk',
    }),
  },
  'a kubelet setting for two groups': {
    writes: 4,
    quick: [3, 'a lost reply'],
    change: async ({ sandbox, group }) => ({
      type: 'configure-nodes',
      groups: [group, await scratchGroup(sandbox)],
      from: { kubelet: {} },
      to: { kubelet: { maxPods: 50 } },
    }),
  },
};

const cases = Object.entries(CHANGES).flatMap(([name, { writes, quick }]) =>
  process.env.NODEDECK_FAULTS
    ? Object.keys(FAULTS).flatMap((fault) =>
        Array.from({ length: writes }, (_, write) => ({ name, write, fault })),
      )
    : [{ name, write: quick[0], fault: quick[1] }],
);

function isRequestFor(write: Write) {
  const { kind, metadata } = targetOf(write);
  return ({ mutates, path, body }: SeenRequest) =>
    mutates &&
    path.includes(`/${kind.toLowerCase()}s`) &&
    (path.endsWith(`/${metadata.name}`) || (body as Write['after'])?.metadata?.name === metadata.name);
}

/** Judged from the cluster, by a part of what the write sets. */
async function hasLanded({ management }: TestSandbox, write: Write) {
  const { apiVersion, kind, metadata } = targetOf(write);
  const stored = await management.find(apiVersion, kind, metadata.name);
  if (!write.after) return !stored || !!stored.metadata.deletionTimestamp;
  if (!write.before || !stored) return !!stored !== !!write.before;
  const added = Object.keys(metadata.annotations ?? {}).filter(
    (key) => !write.before?.metadata.annotations?.[key],
  );
  return added.length > 0
    ? added.every((key) => key in (stored.metadata.annotations ?? {}))
    : JSON.stringify(stored.spec) !== JSON.stringify(write.before.spec);
}

test.each(cases)('$name survives $fault at write $write', async ({ name, write, fault }) => {
  const sandbox = await sharedSandbox('v1beta1');
  const { replicas = 0, writes: count, revises, change: changeFor } = CHANGES[name];
  const group = await scratchGroup(sandbox, { replicas });
  const machines = await waitForReady(sandbox, group);
  const proxy = await openProxy(sandbox.kubeconfigs.management);
  // The cluster manages itself, so with this its nodes are behind the proxy too.
  const app = openConsole(sandbox, {
    kubeconfig: proxy.kubeconfig,
    workloadContexts: { 'management/management': 'management' },
  });
  const change = await changeFor({ sandbox, app, group });
  const review = await app.preview(change);
  const { writes } = (await assess(change, { ...app, changeId: review.id })).plan;
  expect([writes.length, review.blockers]).toEqual([count, []]);

  const trouble = FAULTS[fault];
  let result: ApplyResult | undefined;
  if (trouble === 'kill-before' || trouble === 'kill-after') {
    const faults: Injected[] = [];
    const holdTheRest = () => faults.push(proxy.always({}, { type: 'hold' }));
    const fault = trouble === 'kill-before' ? { type: 'hold' } : { type: 'before', run: holdTheRest };
    faults.push(proxy.always(isRequestFor(writes[write]), fault));
    const request = JSON.stringify({ cluster: app.cluster, change, ...agreementTo(review) });
    const [node = '', ...args] = FROM_SOURCE.command.with(-1, 'testing/apply-once.ts');
    const child = spawn(node, [...args, JSON.stringify(app.session.settings), request], {
      env: FROM_SOURCE.env,
      stdio: 'inherit',
    });
    await faults[0].hit;
    if (trouble === 'kill-after') await expect.poll(() => hasLanded(sandbox, writes[write])).toBe(true);
    child.kill('SIGKILL');
    await once(child, 'exit');

    const labelSelector = `${CHANGE_LABEL}=${review.id}`;
    const path = `/api/v1/events?${new URLSearchParams({ labelSelector })}`;
    expect((await sandbox.management.raw('GET', path)).items).toMatchObject([{ reason: 'ChangeStarted' }]);
    if (revises)
      expect((await openRollouts(sandbox).history(group.name)).items).toHaveLength(
        (await hasLanded(sandbox, writes[revises])) ? 1 : 0,
      );
    for (const { clear } of faults) clear();
  } else {
    const { hit, clear } = proxy.always(isRequestFor(writes[write]), trouble);
    result = await app.apply(change, review);
    await hit;
    clear();
    const landed = await Promise.all(writes.map((each) => hasLanded(sandbox, each)));
    const said = writes.map(
      (each) =>
        result?.status === 'applied' ||
        (result?.status === 'failed' && result.standing.includes(`Done: ${describeWrite(each)}.`)),
    );
    expect(said).toEqual(landed);
  }

  // The same review finishes the work, whatever the first attempt has set in motion.
  if (result?.status !== 'applied')
    expect(await app.apply(change, review)).toMatchObject({ status: 'applied' });
  for (const each of writes)
    await expect
      .poll(() => hasLanded(sandbox, each), { message: describeWrite(each), timeout: 10_000 })
      .toBe(true);
  if (replicas === 0) return;
  const left = (await waitForReady(sandbox, group)).map(({ metadata }) => metadata.name);
  const lost = machines.map(({ metadata }) => metadata.name).filter((machine) => !left.includes(machine));
  expect(lost).toEqual(review.effects.flatMap(({ going }) => going.map((machine) => machine.name)));
});
