/** Gives many pods their nodes at once, as after a failure. Unlike in a drain, no budget and no rollout sets a pace. */
import { oncePer } from '@/lib/base/collections';
import type { Steps } from '@/lib/base/steps';
import { isRescheduled } from '@/lib/foresight/affected-pods';
import { NodeFinder, NODES_TO_SCORE } from '@/lib/foresight/simulation/node-finder';
import type { Variation } from '@/lib/foresight/simulation/variation';
import type { BudgetFinder } from '@/lib/kube/budgets';
import type { Pod } from '@/lib/kube/pod';
import { priorityOf, replacementOf } from '@/lib/scheduling/pod';
import { preempt } from '@/lib/scheduling/preemption';
import { SMALL_CLUSTER, type Scheduler } from '@/lib/scheduling/scheduler';

export interface Rules {
  variation: Variation;
  /** Takes the next node that fits, as in a large cluster, in place of the best. */
  isQuick?: boolean;
  /** Without it, no pod preempts another. */
  preemption?: { lowestPriority: number; budgetsOf: BudgetFinder };
}

/** In a large cluster each pod without a node costs a look at every node, so the search ends after this many workloads. */
export const MOST_STRANDED = 20;

/** Pods with the same key are alike to the scheduler. Claims are each pod's own. */
export const likenessOf = ({ uid, owner, claims }: Pod): string => (owner && !claims ? owner.uid : uid);

const successorOf = oncePer((pod: Pod): Pod =>
  pod.claims ? { ...pod, ...replacementOf(pod), node: undefined } : pod,
);

export class Placing {
  /** Pods that had a node, and were taken off it for one of a higher priority. */
  readonly victims: Pod[] = [];
  /** Whether the search ended early, so that some pods were not tried. */
  hasGivenUp = false;
  private readonly undoing: (() => void)[] = [];
  private readonly finder?: NodeFinder;

  constructor(
    private readonly scheduler: Scheduler,
    private readonly rules: Rules,
  ) {
    if (!rules.isQuick && scheduler.state.nodes.size <= SMALL_CLUSTER)
      this.finder = new NodeFinder(scheduler, rules.variation);
  }

  /** Gives the pods that find no node. One pod's place can open a domain for another, so it tries for as long as that helps. */
  *placeAll(pods: Pod[]): Steps<Pod[]> {
    let waiting = pods.map(successorOf);
    for (let before = -1; before < this.undoing.length && waiting.length > 0;) {
      before = this.undoing.length;
      const queue = (this.finder ? this.rules.variation.orderPods(waiting) : waiting).sort(
        (a, b) => priorityOf(b) - priorityOf(a),
      );
      const failed = new Set<string>();
      waiting = [];
      for (const [position, pod] of queue.entries()) {
        if (failed.has(likenessOf(pod)) || !this.place(pod, queue)) {
          failed.add(likenessOf(pod));
          waiting.push(pod);
        }
        this.hasGivenUp = !this.finder && failed.size >= MOST_STRANDED;
        if (this.hasGivenUp)
          return [...waiting, ...queue.slice(position + 1).filter((each) => failed.has(likenessOf(each)))];
        yield;
      }
    }
    return waiting;
  }

  /** Takes back all but the volumes that were bound. */
  undo(): void {
    for (const step of this.undoing.reverse()) step();
  }

  private place(pod: Pod, queue: Pod[]): boolean {
    const { scheduler, finder } = this;
    const found = finder ? finder.find(pod) : scheduler.feasibleNodes(pod, 1)[0]?.host.name;
    const node = found ?? this.preemptFor(pod, queue);
    if (node === undefined) return false;
    scheduler.state.addPod(pod, node);
    this.undoing.push(() => scheduler.state.removePod(pod, node));
    return true;
  }

  private preemptFor(pod: Pod, queue: Pod[]): string | undefined {
    const { scheduler, finder } = this;
    const { preemption, variation } = this.rules;
    if (!preemption || priorityOf(pod) <= preemption.lowestPriority) return undefined;
    scheduler.state.looks += scheduler.state.nodes.size;
    const options = {
      budgetsOf: preemption.budgetsOf,
      enough: finder ? undefined : NODES_TO_SCORE,
      shuffle: variation.shuffle,
    };
    const found = preempt(pod, scheduler, options);
    if (!found) return undefined;
    for (const victim of found.victims as Pod[]) {
      scheduler.state.removePod(victim, found.node);
      this.undoing.push(() => scheduler.state.restorePod(victim, found.node));
      if (victim.deleting) continue;
      this.victims.push(victim);
      if (isRescheduled(victim)) queue.push(successorOf(victim));
    }
    finder?.reopen(found.node);
    return found.node;
  }
}
