/** kube-scheduler's DefaultPreemption: which pods of a lower priority make way for one that fits nowhere. */
import { partition, sortBy, sumBy } from 'es-toolkit';
import type { Budget } from '@/lib/kube/budgets';
import { toSelector } from '@/lib/kube/selector';
import type { Misfit } from './fit';
import type { NodeInfo } from './node-info';
import { priorityOf, type SchedulingPod } from './pod';
import type { Scheduler } from './scheduler';

export interface Preemption {
  node: string;
  /** The most important first. */
  victims: SchedulingPod[];
  /** How many of them go against a disruption budget. The scheduler avoids that where it can, and no further. */
  violations: number;
}

export interface PreemptionOptions {
  budgetsOf?(pod: Pick<SchedulingPod, 'namespace' | 'labels'>): Budget[];
  /** What a budget allows at this moment, if not what its status says. */
  allowed?(budget: Budget): number;
  /** The search ends at this many nodes with victims, if one of them spares all budgets. */
  enough?: number;
  /** Settles the order of nodes, which decides among equals. */
  shuffle?(nodes: NodeInfo[]): NodeInfo[];
}

/** Up to 1,000 nodes, kube-scheduler compares as many. It picks them at random. */
const ENOUGH_CANDIDATES = 100;

/** The scheduler tries a node only if its first objection is one that removing pods can lift. */
const RESOLVABLE: ReadonlySet<Misfit['kind'] | undefined> = new Set([
  'port',
  'pods',
  'resource',
  'claim-in-use',
  'volume-limit',
  'spread',
  'pod-anti-affinity',
  'repelled',
] as const);

/** A pod that has not started counts as the youngest. */
const startOf = ({ startedAt }: SchedulingPod): number => startedAt ?? Number.MAX_SAFE_INTEGER;
const byImportance = (a: SchedulingPod, b: SchedulingPod): number =>
  priorityOf(b) - priorityOf(a) || startOf(a) - startOf(b);

/** Those that their budgets cannot spare, and the rest. Unlike an eviction, this ignores a budget that selects all pods. */
function splitByBudgets(
  pods: SchedulingPod[],
  { budgetsOf = () => [], allowed = (budget) => budget.allowed }: PreemptionOptions,
): [SchedulingPod[], SchedulingPod[]] {
  const left = new Map<Budget, number>();
  // Without the phase, because a budget counts here for a pod that is still Pending too.
  return partition(pods, ({ namespace, labels }) => {
    const budgets = Object.keys(labels).length > 0 ? budgetsOf({ namespace, labels }) : [];
    const counting = budgets.filter(({ selector }) => toSelector(selector)?.length);
    for (const budget of counting) left.set(budget, (left.get(budget) ?? allowed(budget)) - 1);
    return counting.some((budget) => (left.get(budget) ?? 0) < 0);
  });
}

/** Removes every pod of a lower priority, and then puts back as many as the newcomer can live with. */
function victimsOn(
  { host: { name }, pods }: NodeInfo,
  pod: SchedulingPod,
  scheduler: Scheduler,
  options: PreemptionOptions,
): Preemption | undefined {
  const { state } = scheduler;
  const fits = (): boolean => {
    const node = state.nodes.get(name);
    return !!node && scheduler.filterFor(pod).fits(node);
  };
  const mustGo = (other: SchedulingPod): boolean => {
    state.restorePod(other, name);
    if (fits()) return false;
    state.removePod(other, name);
    return true;
  };
  const lower = pods.filter((other) => priorityOf(other) < priorityOf(pod)).sort(byImportance);
  for (const other of lower) state.removePod(other, name);
  if (!fits()) {
    for (const other of lower) state.restorePod(other, name);
    return undefined;
  }
  const [guarded, unguarded] = splitByBudgets(lower, options);
  const violating = guarded.filter(mustGo);
  const victims = [...violating, ...unguarded.filter(mustGo)].sort(byImportance);
  for (const victim of victims) state.restorePod(victim, name);
  return { node: name, victims, violations: violating.length };
}

/** Makes every priority positive, so that one more victim never lowers a sum. */
const PRIORITY_OFFSET = 2 ** 31;

/** The lowest wins, and each breaks the ties of the one before. */
const COSTS: ((preemption: Preemption) => number)[] = [
  ({ violations }) => violations,
  ({ victims }) => Math.max(...victims.map(priorityOf)),
  ({ victims }) => sumBy(victims, (victim) => priorityOf(victim) + PRIORITY_OFFSET),
  ({ victims }) => victims.length,
  ({ victims: [first] }) => (first ? -startOf(first) : 0),
];

/** For a pod that fits no node. The state is left as it was: removing the victims is up to the caller. */
export function preempt(
  pod: SchedulingPod,
  scheduler: Scheduler,
  options: PreemptionOptions = {},
): Preemption | undefined {
  if (pod.demands.neverPreempts) return undefined;
  const filter = scheduler.filterFor(pod);
  const hopeful = [...scheduler.candidates(pod)].filter(
    (node) =>
      node.pods.some((other) => priorityOf(other) < priorityOf(pod)) &&
      RESOLVABLE.has(filter.misfits(node)[0]?.kind),
  );
  const { enough = ENOUGH_CANDIDATES } = options;
  const found: Preemption[] = [];
  for (const node of options.shuffle?.(hopeful) ?? hopeful) {
    const preemption = victimsOn(node, pod, scheduler, options);
    if (preemption) found.push(preemption);
    if (found.length >= enough && found.some(({ violations }) => violations === 0)) break;
  }
  return sortBy(found, COSTS)[0];
}
