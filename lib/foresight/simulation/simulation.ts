/** Plays a transition step by step, as Cluster API, the eviction API, the pods' controllers and the scheduler would. */
import { groupBy, remembered } from '@/lib/base/collections';
import type { Steps } from '@/lib/base/steps';
import type { Budget } from '@/lib/kube/budgets';
import type { Pod } from '@/lib/kube/pod';
import type { Subject } from '@/lib/plan/subject';
import { nodeInfoOf, type NodeInfo } from '@/lib/scheduling/node-info';
import type { PendingReason } from '@/lib/foresight/kinds';
import type { NodeExit } from '@/lib/foresight/transition';
import type { Drain, HeldPod } from './drain';
import type { InitialState } from './initial-state';
import type { NodeTemplate } from './node-templates';
import { PodLifecycle } from './pod-lifecycle';
import { addNode, SequenceProgress } from './sequence-progress';
import { isStateful } from './stateful-sets';
import { variationOf, type Variation } from './variation';

/** A reason takes a look at every node, so only this many workloads get one. */
const MOST_EXPLAINED = 20;

export interface WaitingPod {
  pod: Pod;
  reason?: PendingReason;
}

export interface SimulationResult {
  /** The nodes that left. */
  exits: NodeExit[];
  /** Pods that have no node at the end, beyond those that their controllers lacked before. */
  stranded: WaitingPod[];
  /** What held up a drain while nothing else moved. `missing` is a pod whose absence keeps the budget closed. */
  held: (HeldPod & { missing?: WaitingPod })[];
  /** Pods that were still on a node when its drain's time was up. */
  timedOut: { pod: Pod; exit: NodeExit }[];
  preempted: { victim: Pod; by: Pod }[];
  /** For each pod that has moved, its new node. */
  destinations: string[];
  /** By UID, the node that each pod was given last, and the pods that have none at the end. */
  placed: ReadonlyMap<string, string>;
  waiting: ReadonlySet<string>;
  /** As they are at the end. */
  nodes: ReadonlyMap<string, NodeInfo>;
  /** How many pods wait for a machine to come, but not for ever. */
  delayed: number;
  /** Nodes that the autoscaler adds, by group. */
  addedByAutoscaler: Map<Subject, number>;
  /** Excluded pods that no other node would take. */
  cannotReturn: WaitingPod[];
}

/** Replicas stand in for each other, except those of a StatefulSet. */
const replicaKey = (pod: Pod): string => (pod.owner && !isStateful(pod) ? pod.owner.uid : pod.uid);

export class Simulation {
  private readonly variation: Variation;
  private readonly pods: PodLifecycle;
  private readonly sequences: SequenceProgress[];
  private readonly waitsAnyway: Set<string>;
  private readonly held: SimulationResult['held'] = [];
  private readonly timedOut: SimulationResult['timedOut'] = [];
  private readonly delayed = new Set<string>();
  private readonly addedByAutoscaler = new Map<Subject, number>();
  private readonly explainedBudgets = new Map<Budget, WaitingPod | undefined>();

  /** Each `index` settles what is left to chance in another way. */
  constructor(
    private readonly initial: InitialState,
    private readonly waitingAnyway: Pod[],
    index: number,
  ) {
    this.variation = variationOf(index);
    this.pods = new PodLifecycle(initial, initial.scheduler.fork(), this.variation);
    this.waitsAnyway = new Set(waitingAnyway.map(({ uid }) => uid));
    this.sequences = initial.sequences.map((sequence) => {
      const runs = sequence.choices[index % sequence.choices.length] ?? [];
      const exits = runs.flatMap((run) => this.variation.shuffle(run));
      return new SequenceProgress(sequence, exits, this.pods, initial);
    });
  }

  /** The work done so far, in looks at a node. It needs no clock, so the same cluster always gets the same review. */
  get work(): number {
    return this.pods.state.looks + this.initial.scheduler.state.nodes.size;
  }

  *run(): Steps<SimulationResult> {
    for (const sequence of this.sequences) sequence.beginDrains();
    for (const pod of this.initial.deletedAtOnce) this.pods.delete(pod);
    // After a stall it goes on as if the operator had lifted it, to tell what would follow.
    while ((yield* this.advance()) || this.addNodes() || this.autoscale() || this.timeOut() || this.lift());

    const stranded = this.explain(this.newlyWaiting());
    for (const { pod } of stranded) this.delayed.delete(pod.uid);
    return {
      exits: this.sequences.flatMap(({ exits }) => exits),
      stranded,
      held: [...this.held, ...this.sequences.flatMap(({ keepingVolumes }) => keepingVolumes)],
      timedOut: this.timedOut,
      preempted: [...this.pods.preempted.values()].filter(({ victim }) => !this.waitsAnyway.has(victim.uid)),
      destinations: [...this.pods.destinations].flatMap(([uid, node]) =>
        this.waitsAnyway.has(uid) ? [] : node,
      ),
      placed: this.pods.destinations,
      waiting: new Set(this.pods.waiting.map(({ uid }) => uid)),
      nodes: this.pods.state.nodes,
      delayed: this.delayed.size,
      addedByAutoscaler: this.addedByAutoscaler,
      cannotReturn: yield* this.restartExcluded(),
    };
  }

  private get drains(): Drain[] {
    return this.sequences.flatMap(({ drains }) => [...drains]);
  }

  /** One round of all that takes only seconds. Whether anything happened. */
  private *advance(): Steps<boolean> {
    const { pods } = this;
    const { placements } = pods;
    const arrived = this.variation.isQuick() && this.addNodes();
    for (const sequence of this.sequences) sequence.beginDrains();
    const evicted = yield* this.evict();
    // Replacements are scheduled while their predecessors stop, and again before the drained nodes are gone.
    yield* pods.scheduleAll();
    const stopped = yield* pods.finishStopping();
    if (stopped) yield* pods.scheduleAll();
    const finished = this.sequences.filter((sequence) => sequence.finishDrains()).length > 0;
    yield;
    return arrived || evicted || stopped || finished || pods.placements > placements;
  }

  private *evict(): Steps<boolean> {
    const { pods, variation } = this;
    const due = new Map(this.drains.flatMap((drain) => drain.due.map((pod) => [pod, drain])));
    pods.state.looks += due.size;
    let evicted = false;
    for (const pod of variation.orderPods([...due.keys()])) {
      if (!due.get(pod)?.tryToEvict(pod)) continue;
      evicted = true;
      if (variation.isQuick() && pods.canStop(pod)) pods.remove(pod);
      if (variation.isQuick()) yield* pods.scheduleNew();
      yield;
    }
    return evicted;
  }

  private addNodes(): boolean {
    const expecting = this.sequences.filter(({ expectsNode }) => expectsNode);
    if (expecting.length > 0) this.noteDelays();
    for (const sequence of expecting) {
      do sequence.addNextNode();
      while (sequence.expectsNode && this.variation.arriveTogether());
    }
    return expecting.length > 0;
  }

  private noteDelays(): void {
    for (const { uid } of this.pods.waiting) if (!this.waitsAnyway.has(uid)) this.delayed.add(uid);
  }

  private autoscale(): boolean {
    const { view, scalable, sequences } = this.initial;
    if (!view.autoscalerRuns) return false;
    const waiting = this.newlyWaiting().filter((pod) => this.pods.isUnschedulable(pod));
    const grows = (template: NodeTemplate): boolean => {
      const added = this.addedByAutoscaler.get(template.group) ?? 0;
      if (added >= template.headroom) return false;
      const planned = sequences.find((sequence) => sequence.template === template)?.arriving ?? 0;
      const node = template.newNode(planned + added);
      const nodeInfo = nodeInfoOf(node.host, node.pods);
      if (!waiting.some((pod) => this.pods.scheduler.filterFor(pod).fits(nodeInfo))) return false;
      this.addedByAutoscaler.set(template.group, added + 1);
      this.noteDelays();
      addNode(node, this.pods);
      return true;
    };
    return waiting.length > 0 && scalable.some(grows);
  }

  private timeOut(): boolean {
    const expired = this.sequences.flatMap((sequence) =>
      [...sequence.drains].filter(({ exit }) => exit.timeoutSeconds).map((drain) => ({ sequence, drain })),
    );
    for (const { drain } of expired) this.noteHolds(drain.held);
    for (const { sequence, drain } of expired) {
      this.timedOut.push(...drain.remaining.map((pod) => ({ pod, exit: drain.exit })));
      sequence.finish(drain);
    }
    return expired.length > 0;
  }

  private lift(): boolean {
    const stalled = this.drains.map((drain) => ({ drain, held: drain.held }));
    for (const { held } of stalled) this.noteHolds(held);
    for (const { drain, held } of stalled) for (const each of held) drain.lift(each);
    return stalled.some(({ held }) => held.length > 0);
  }

  private noteHolds(held: HeldPod[]): void {
    for (const each of held) {
      const missing = each.obstacle.kind === 'budget' ? this.missingFrom(each.obstacle.budget) : undefined;
      this.held.push({ ...each, missing });
    }
  }

  private missingFrom(budget: Budget): WaitingPod | undefined {
    const { pods, explainedBudgets } = this;
    if (explainedBudgets.size >= MOST_EXPLAINED) return explainedBudgets.get(budget);
    return remembered(explainedBudgets, budget, () => {
      const missing = pods.waiting.find((pod) => pods.budgets.budgetsOf(pod).includes(budget));
      return missing && this.explain([missing])[0];
    });
  }

  /** A pod that was Pending before and now has a node makes up for a replica that has none. */
  private newlyWaiting(): Pod[] {
    const before = groupBy(this.waitingAnyway, replicaKey);
    return [...groupBy(this.pods.waiting, replicaKey)].flatMap(([key, pods]) =>
      pods.slice(before.get(key)?.length ?? 0),
    );
  }

  /** Of the pods of one controller, the first gets a reason. */
  private explain(waiting: Pod[]): WaitingPod[] {
    const drained = new Set(this.sequences.flatMap(({ exits }) => exits.map(({ node }) => node)));
    const isDrained = (node: string): boolean =>
      drained.has(node) && !!this.pods.state.nodes.get(node)?.host.cordoned;
    return [...groupBy(waiting, ({ owner }) => owner?.uid).values()].flatMap((pods, rank) =>
      pods.map((pod, index) =>
        index === 0 && rank < MOST_EXPLAINED
          ? { pod, reason: this.pods.whyWaiting(pod, isDrained) }
          : { pod },
      ),
    );
  }

  private *restartExcluded(): Steps<WaitingPod[]> {
    const { pods } = this;
    const waited = new Set(pods.waiting);
    const running = this.initial.excluded.filter((pod) => !pods.state.isTerminating(pod));
    if (running.length === 0) return [];
    for (const pod of running) pods.remove(pod);
    yield* pods.scheduleAll();
    return this.explain(pods.waiting.filter((pod) => !waited.has(pod)));
  }
}
