import { setTimeout as sleep } from 'node:timers/promises';
import { z } from 'zod';
import { unfinishedOf, type Unfinished } from '@/lib/features/rollouts/unfinished';
import { describeUnfinished } from '@/lib/features/rollouts/wording';
import { clusterKey, isLocal, type ClusterRef } from '@/lib/kube/cluster-ref';
import { worstState } from '@/lib/kube/data-state';
import { formatDuration, parseDuration } from '@/lib/kube/duration';
import type { Session } from '@/server/fleet/session';
import { readCluster } from '@/server/readers/management';
import { readNodes } from '@/server/readers/workload';
import { diagnosisLines } from './diagnosis-text';
import { single } from './flag';
import { printable } from './review-text';
import { subcommand } from './subcommand';

const POLL_MS = 500;
/** Controllers report a change in several writes, between which a group can look finished. */
const AT_REST_MS = 3_000;

const timeout = z
  .string()
  .default('30m')
  .transform(parseDuration)
  .pipe(z.number('must be a length of time, such as 90s or 20m').positive('must be longer than 0'));

interface Look {
  unfinished: Unfinished[];
  /** Why the groups cannot be judged at the moment. */
  unknown?: string;
}

async function look(session: Session, cluster: ClusterRef): Promise<Look> {
  const [{ view, state }, { nodes, state: nodesState }] = await Promise.all([
    readCluster(session, cluster),
    readNodes(session, cluster),
  ]);
  const worst = worstState(state, nodesState);
  if (worst.status === 'forbidden' || worst.status === 'absent') throw new Error(worst.reason);
  if (worst.status === 'stale') return { unfinished: [], unknown: worst.reason };
  const machines = view?.machines;
  if (!machines || !nodes) return { unfinished: [], unknown: 'The machines and nodes are not listed yet.' };
  const unfinished = view.groups.flatMap(
    (group) => unfinishedOf({ group, objects: view.objects }, { machines, nodes }, Date.now()) ?? [],
  );
  return { unfinished };
}

async function explained(session: Session, cluster: ClusterRef, unfinished: Unfinished[]): Promise<string[]> {
  const linesOf = await diagnosisLines(session, cluster);
  return unfinished.flatMap((each) => [describeUnfinished(each), ...linesOf(each.group)]);
}

export const WAIT_COMMAND = subcommand({
  usage: 'wait',
  description: "wait until the cluster's groups are up to date and Ready",
  flags: { timeout: single('--timeout <duration>', 'how long to wait (default: 30m)', timeout) },
  async run({ flags, terminal, session, cluster: chosen }) {
    const cluster = await chosen();
    if (isLocal(cluster))
      throw new Error(
        'No Cluster object describes this cluster, so it has no groups. Name one with --cluster.',
      );
    const deadline = performance.now() + flags.timeout * 1000;
    let [printed, busyAt]: [string[], number] = [[], performance.now()];
    for (; ; await sleep(POLL_MS)) {
      const { unfinished, unknown } = await look(session(), cluster);
      const lines = unknown ? [unknown] : unfinished.map(describeUnfinished);
      const now = performance.now();
      if (lines.length > 0) busyAt = now;
      else if (now - busyAt >= AT_REST_MS) break;
      for (const line of lines) if (!printed.includes(line)) await terminal.print(printable(`${line}\n`));
      printed = lines;

      const hasStalled = unfinished.some(({ stalled }) => stalled);
      if (!hasStalled && (lines.length === 0 || now < deadline)) continue;
      const verdict = hasStalled ? 'has stalled' : `is not ready after ${formatDuration(flags.timeout)}`;
      const details = unknown ? [unknown] : await explained(session(), cluster, unfinished);
      await terminal.warn(printable(`${[`${clusterKey(cluster)} ${verdict}.`, ...details].join('\n')}\n`));
      return 1;
    }
    await terminal.print(printable(`All groups of ${clusterKey(cluster)} are up to date and Ready.\n`));
    return 0;
  },
});
