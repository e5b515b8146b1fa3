/** Predictions about machines that a change frees, cannot replace, or leaves waiting, and about nodes that lose a daemon. */
import { count, nameList, plural } from '@/lib/base/text';
import type { Withdrawal } from '@/lib/plan/node-impact';
import { namesOf, qualifiedName, type Subject } from '@/lib/plan/subject';
import { describeSubjects } from '@/lib/plan/wording';
import type { PredictionKinds } from '@/lib/foresight/kinds';
import type { DeletionHold } from '@/lib/foresight/machines/deletions';
import type { FreedWork } from '@/lib/foresight/machines/effect';
import type { CreationObstacle } from '@/lib/foresight/machines/obstacles';
import { few, fewSubjects, type PredictionSentences, type WordingTable } from './phrases';

const FREED_WORK: Record<FreedWork, string> = {
  deletion: 'This ends the wait of a deletion',
  repair: 'This lets a health check repair failed machines',
  rollout: 'This lets the rollout go on',
  'scale-down': 'This lets the group shrink to the count that it was given earlier',
};

/** A clause that can follow "I accept that". */
export function describeDestruction(machines: Subject[], certain: boolean): string {
  const names = few(namesOf(machines));
  if (!certain) return `${plural(machines.length, 'the machine', 'any of')} ${names} may be destroyed`;
  return plural(machines.length, `the machine ${names} is destroyed`, `the machines ${names} are destroyed`);
}

/** A clause, which goes after "because". */
export function describeCreationObstacle(obstacle: CreationObstacle): string {
  switch (obstacle.kind) {
    case 'missing-template':
      return `the ${describeSubjects(obstacle.templates)} ${plural(obstacle.templates.length, 'does', 'do')} not exist`;
    case 'preflight':
      return 'a preflight check fails';
    case 'not-starting':
      return obstacle.message
        ? `the provider could not create the group's latest machine, ${obstacle.machine} ("${obstacle.message}")`
        : `the group's latest machine, ${obstacle.machine}, has not become available`;
  }
}

function describeHold(hold: DeletionHold): string {
  switch (hold.kind) {
    case 'paused':
      return 'the end of the pause';
    case 'hook':
      return `the ${plural(hold.hooks.length, 'hook', 'hooks')} ${nameList(hold.hooks)}`;
    case 'drain':
      return `the ${plural(hold.pods.length, 'pod', 'pods')} ${fewSubjects(hold.pods)}`;
    case 'volumes':
      return 'its volumes to be detached';
    case 'infrastructure':
      return 'its provider';
  }
}

function describeWithdrawal({ daemonSet, nodes }: Withdrawal): string {
  const name = `DaemonSet ${qualifiedName(daemonSet)}`;
  return nodes
    ? `${name} leaves ${nodes.lost.length} of its ${count(nodes.served, 'node')}`
    : `${name} may leave nodes, which cannot be listed`;
}

export const DEPARTURE_PREDICTIONS = {
  freed: ({ work, certain }, machines) => ({
    message: `${FREED_WORK[work]}, so ${describeDestruction(machines, certain)}.`,
  }),
  'no-replacement': ({ obstacle, unreplaced: machines, left }, groups) => ({
    message: [
      `${count(machines, 'working machine')} ${plural(machines, 'is', 'are')} destroyed at once, and`,
      obstacle.kind === 'not-starting' ? 'a replacement may never come,' : 'no replacement can be made,',
      `because ${describeCreationObstacle(obstacle)}.`,
      `Until that is mended, ${fewSubjects(groups)} has ${left > 0 ? count(left, 'Ready node') : 'no Ready node'}.`,
    ].join(' '),
  }),
  'daemon-set-leaves': ({ withdrawals }) => ({
    message: `${nameList(withdrawals.map(describeWithdrawal), 3)}. A DaemonSet's pods do not move, so those nodes go without what it does for them.`,
    details: withdrawals.flatMap(({ daemonSet, nodes }) =>
      (nodes?.lost ?? []).map((node) => `${node} loses ${daemonSet.name}`),
    ),
  }),
  'in-maintenance': ({ by, reason, certain }, nodes) => ({
    message: `${by} has ${fewSubjects(nodes)} in maintenance ("${reason}"), and this change ${certain ? 'takes' : 'may take'} that node away. Ask them first.`,
  }),
  'still-held': ({ hold }, machines) => ({
    message: `${few(namesOf(machines))} is not destroyed yet: its deletion still waits for ${describeHold(hold)}.`,
  }),
} satisfies Partial<WordingTable<PredictionKinds, PredictionSentences>>;
