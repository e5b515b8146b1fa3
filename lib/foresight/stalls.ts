/** What will hold up a drain. */
import { distinct, groupBy } from '@/lib/collections';
import { formatAge } from '@/lib/kube/duration';
import { capitalise, count, nameList } from '@/lib/text';
import { needsAllowance, type Budget } from './budgets';
import { few } from './phrases';
import { DRAIN_LABEL, type Mover } from './movers';
import { predict, type Prediction } from './prediction';
import type { Outcome } from './rehearsal';

interface Hold {
  mover: Mover;
  subjects: string[];
  cause: string;
  certain: boolean;
}

function whyClosed({ id, healthy, expected }: Budget): string {
  const unready = expected - healthy;
  const reason =
    unready > 0
      ? ` while ${unready} of its ${count(expected, 'pod')} ${unready === 1 ? 'is' : 'are'} not ready`
      : '';
  return `budget ${id} allows no disruption${reason}`;
}

/** What refuses the very first eviction. */
function holdOf(mover: Mover): Hold | undefined {
  const { pod, budgets, exit, workload, certain } = mover;
  const subjects = budgets.map(({ id }) => id);
  if (exit?.how === 'retire' && pod.labels[DRAIN_LABEL] === 'wait-completed')
    return { mover, certain, subjects: [workload], cause: `the drain waits for ${workload} to complete` };
  if (budgets.length > 1)
    return {
      mover,
      certain,
      subjects,
      cause: `budgets ${nameList(subjects)} overlap, and no pod with two can be evicted`,
    };
  const closed = budgets.find((budget) => budget.allowed <= 0 && needsAllowance(pod, budget));
  return closed && { mover, certain, subjects, cause: whyClosed(closed) };
}

/** Budgets that run out on the way, because evicted pods find no room to become ready in. */
function rehearsedHolds(outcomes: Outcome[], chosen: boolean): Hold[] {
  const byBudget = outcomes.map(({ held }) => groupBy(held, ({ budgets }) => budgets[0]));
  return distinct(byBudget.flatMap((held) => [...held.keys()])).flatMap((budget) => {
    const movers = byBudget.find((held) => held.has(budget))?.get(budget) ?? [];
    const cause = `budget ${budget?.id} runs out, as the pods evicted first find no room`;
    const certain = chosen && byBudget.every((held) => held.has(budget));
    return movers.map((mover) => ({ mover, certain, cause, subjects: [budget?.id ?? ''] }));
  });
}

function describe(holds: Hold[]): { summary: string; details: string[]; subjects: string[] } {
  const causes = [...groupBy(holds, ({ cause }) => cause)];
  const where = (list: Hold[]): string =>
    `${count(list.length, 'pod')} on ${few(distinct(list.map(({ mover }) => mover.pod.node ?? '')))}`;
  const subjects = distinct(holds.flatMap((hold) => hold.subjects));
  return {
    summary:
      causes.length === 1 ? `${causes[0]?.[0]} (${where(holds)})` : `${few(subjects)} hold ${where(holds)}`,
    details: causes.flatMap(([cause, list]) => [
      ...(causes.length > 1 ? [`${capitalise(cause)}:`] : []),
      ...list.map(({ mover }) => `${mover.id} on ${mover.pod.node}`),
    ]),
    subjects,
  };
}

export function stallPredictions(movers: Mover[], outcomes: Outcome[]): Prediction[] {
  const evicted = movers.filter(({ fate }) => fate === 'evicted');
  const first = evicted.flatMap((mover) => holdOf(mover) ?? []);
  const known = new Set(first.flatMap(({ subjects }) => subjects));
  const later = rehearsedHolds(
    outcomes,
    evicted.every(({ certain }) => certain),
  );
  const holds = [...first, ...later.filter(({ subjects }) => !subjects.some((id) => known.has(id)))];

  const byLimit = groupBy(holds, ({ mover }) => mover.exit?.timeoutSeconds);
  return [...byLimit].map(([seconds, list]) => {
    const { summary, ...rest } = describe(list);
    const certain = list.some((hold) => hold.certain);
    const verb = certain ? 'Will' : 'May';
    if (!seconds) return predict('stall', certain ? 'danger' : 'warning', `${verb} stall: ${summary}.`, rest);
    const message = `${verb} wait ${formatAge(seconds * 1000)} on each node, and then destroy it with its pods: ${summary}.`;
    return predict('drain-timeout', 'danger', message, {
      ...rest,
      loss: 'pods are destroyed when the drain times out',
    });
  });
}
