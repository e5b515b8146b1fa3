/** The drain of one node: the pods of the lowest order are evicted as far as their budgets allow, and then the next. */
import { minBy } from 'es-toolkit';
import { oncePer } from '@/lib/base/collections';
import type { DrainDecision } from '@/lib/capi/drain';
import type { Budget } from '@/lib/kube/budgets';
import { isFinished, type Pod } from '@/lib/kube/pod';
import { attachmentsOf } from '@/lib/scheduling/filters/node-volume-limits';
import { drainBehavior } from '@/lib/foresight/drain-behavior';
import type { NodeExit } from '@/lib/foresight/transition';
import type { BudgetLedger } from './budget-ledger';
import type { InitialState } from './initial-state';
import type { PodLifecycle } from './pod-lifecycle';

/** A pod that has come back to the node this often is taken to do so for ever. */
const MOST_RETURNS = 5;

/** What keeps a pod on a node that is being drained. */
export type Obstacle =
  | { kind: 'budget'; budget: Budget }
  | { kind: 'overlap'; budgets: Budget[] }
  | { kind: 'awaited'; rule?: string }
  | { kind: 'returns' }
  | { kind: 'does-not-stop' }
  | { kind: 'keeps-volume'; skipped: boolean };

export interface HeldPod {
  pod: Pod;
  exit: NodeExit;
  obstacle: Obstacle;
}

export function obstacleToEviction(
  pod: Pod,
  { behavior, reason }: DrainDecision,
  ledger: BudgetLedger,
): Obstacle | undefined {
  if (behavior === 'WaitCompleted')
    return { kind: 'awaited', ...(reason.kind === 'rule' && { rule: reason.rule }) };
  const budgets = ledger.refusing(pod);
  return budgets.length > 1
    ? { kind: 'overlap', budgets }
    : budgets[0] && { kind: 'budget', budget: budgets[0] };
}

export class Drain {
  private readonly decisionFor: (pod: Pod) => DrainDecision;
  /** Pods that have run to their end. The scheduler has forgotten them, but a drain may still wait for them. */
  private readonly finished: Set<Pod>;
  private readonly evictions = new Map<string, number>();
  /** The UIDs of the pods that the drain leaves alone. */
  private readonly spared: Set<string>;

  constructor(
    readonly exit: NodeExit,
    private readonly pods: PodLifecycle,
    private readonly initial: InitialState,
  ) {
    const { view } = initial;
    this.decisionFor = oncePer((pod: Pod) => drainBehavior(pod, exit, view));
    this.spared = new Set(exit.spares);
    const present = exit.node ? view.podsOn(exit.node) : [];
    this.finished = new Set(
      present.filter((pod) => isFinished(pod) && this.decisionFor(pod).behavior === 'WaitCompleted'),
    );
  }

  /** The pods that have to be gone before the drain is over. */
  get remaining(): Pod[] {
    const { exit, pods } = this;
    if (exit.how === 'remove') return [];
    const ignoresStopping = exit.how === 'drain-and-delete' && this.initial.unreachable.has(exit.node);
    return [...pods.podsOn(exit.node), ...this.finished].filter(
      (pod) =>
        !this.spared.has(pod.uid) &&
        this.decisionFor(pod).behavior !== 'Skip' &&
        !(ignoresStopping && pods.state.isTerminating(pod)),
    );
  }

  /** Those of the remaining pods whose turn it is. */
  get due(): Pod[] {
    const { remaining } = this;
    const orderOf = (pod: Pod): number => this.decisionFor(pod).order;
    const first = minBy(remaining, orderOf);
    return remaining.filter((pod) => first && orderOf(pod) === orderOf(first));
  }

  /** Whether the pod has begun to stop because of this. */
  tryToEvict(pod: Pod): boolean {
    if (this.pods.state.isTerminating(pod) || this.obstacleTo(pod)) return false;
    this.evictions.set(pod.uid, (this.evictions.get(pod.uid) ?? 0) + 1);
    this.pods.delete(pod);
    return true;
  }

  get held(): HeldPod[] {
    return this.due.flatMap((pod) => {
      const obstacle = this.obstacleTo(pod);
      return obstacle ? { pod, exit: this.exit, obstacle } : [];
    });
  }

  /**
   * Once the drain is over, the pods that keep a volume attached. Cluster API overlooks the claims that a skipped pod
   * names, but not its ephemeral volumes.
   */
  get keepingVolumes(): HeldPod[] {
    const { exit, pods } = this;
    if (exit.how !== 'drain-and-delete' || !exit.awaitsVolumes || this.initial.unreachable.has(exit.node))
      return [];
    const { storage } = pods.state;
    return pods.podsOn(exit.node).flatMap((pod) => {
      if (!pod.claims) return [];
      const skipped = this.spared.has(pod.uid) || this.decisionFor(pod).behavior === 'Skip';
      const claims = pod.claims.filter(({ template }) => template ?? !skipped);
      const keeps = attachmentsOf({ ...pod, claims }, storage).some(({ driver }) => storage.attaches(driver));
      return keeps ? { pod, exit, obstacle: { kind: 'keeps-volume', skipped } } : [];
    });
  }

  /** Does what an operator would have to do, so that the simulation can tell what follows. */
  lift({ pod, obstacle }: HeldPod): void {
    if (obstacle.kind === 'budget') this.pods.budgets.lift(obstacle.budget);
    else if (obstacle.kind === 'overlap')
      for (const budget of obstacle.budgets) this.pods.budgets.lift(budget);
    else if (obstacle.kind === 'returns') this.spared.add(pod.uid);
    else if (!this.finished.delete(pod)) {
      this.spared.add(pod.uid);
      this.pods.remove(pod);
    }
  }

  private obstacleTo(pod: Pod): Obstacle | undefined {
    const { pods } = this;
    if (pods.state.isTerminating(pod)) return pods.canStop(pod) ? undefined : { kind: 'does-not-stop' };
    if ((this.evictions.get(pod.uid) ?? 0) >= MOST_RETURNS) return { kind: 'returns' };
    return obstacleToEviction(pod, this.decisionFor(pod), pods.budgets);
  }
}
