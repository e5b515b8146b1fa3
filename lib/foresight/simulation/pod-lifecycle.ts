/** Pods as they stop, are made again by their controllers, and are scheduled. A replacement keeps its pod's UID. */
import { partition } from 'es-toolkit';
import type { Steps } from '@/lib/base/steps';
import type { Pod } from '@/lib/kube/pod';
import type { ClusterState } from '@/lib/scheduling/cluster-state';
import { whyNoNodeFits } from '@/lib/scheduling/no-fit';
import { priorityOf, replacementOf } from '@/lib/scheduling/pod';
import { preempt } from '@/lib/scheduling/preemption';
import type { Scheduler } from '@/lib/scheduling/scheduler';
import { isRescheduled } from '@/lib/foresight/affected-pods';
import type { PendingReason } from '@/lib/foresight/kinds';
import { BudgetLedger } from './budget-ledger';
import type { InitialState } from './initial-state';
import { NodeFinder, NODES_TO_SCORE } from './node-finder';
import { StatefulSets } from './stateful-sets';
import type { Variation } from './variation';

/** These replace a pod as soon as it begins to stop. Others reuse its name or claims, and wait until it is gone. */
const OVERLAPPING_OWNERS = ['ReplicaSet', 'Deployment', 'ReplicationController', 'Job'];

/** What it costs to stop or start one pod, in looks at a node. */
const POD_STEP = 15;

export const overlaps = ({ owner }: Pod): boolean => OVERLAPPING_OWNERS.includes(owner?.kind ?? '');

export class PodLifecycle {
  readonly state: ClusterState;
  readonly budgets: BudgetLedger;
  readonly finder: NodeFinder;
  /** By UID, each victim as it was when it was first preempted. */
  readonly preempted = new Map<string, { victim: Pod; by: Pod }>();
  /** By UID, the node that each pod was given last. */
  readonly destinations = new Map<string, string>();
  /** How many pods have been given a node so far. */
  placements = 0;
  private readonly statefulSets: StatefulSets;
  private readonly terminating = new Set<Pod>();
  /** Pods that their controller has not made yet, or that the scheduler has not seen yet. */
  private upcoming: Pod[] = [];
  private readonly unschedulable = new Set<Pod>();

  constructor(
    private readonly initial: InitialState,
    readonly scheduler: Scheduler,
    private readonly variation: Variation,
  ) {
    this.state = scheduler.state;
    this.budgets = new BudgetLedger(initial.budgetsOf);
    this.finder = new NodeFinder(scheduler, variation);
    this.statefulSets = new StatefulSets(initial.view);
    for (const pod of initial.terminating) this.terminating.add(pod);
    for (const pod of initial.pending) this.unschedulable.add({ ...pod, ready: true, phase: 'Running' });
  }

  /** All that have no node. Their `ready` says whether they will be once they have one. */
  get waiting(): Pod[] {
    return [...this.unschedulable, ...this.upcoming];
  }

  podsOn(node: string | undefined): Pod[] {
    // A simulation puts nothing but whole pods into its state.
    return (this.state.nodes.get(node ?? '')?.pods ?? []) as Pod[];
  }

  /** The pod begins to stop. */
  delete(pod: Pod): void {
    if (this.state.isTerminating(pod)) return;
    this.state.looks += POD_STEP;
    this.state.terminatePod(pod, pod.node ?? '');
    this.terminating.add(pod);
    this.budgets.count(-1, pod);
    this.statefulSets.setReady(pod, false);
    if (overlaps(pod)) this.replace(pod);
  }

  /** The pod is gone, whether it had begun to stop or not. */
  remove(pod: Pod): void {
    this.delete(pod);
    if (!this.terminating.delete(pod)) return;
    const { node = '' } = pod;
    this.state.removePod(pod, node);
    this.finder.reopen(node);
    if (!overlaps(pod)) this.replace(pod);
  }

  canStop(pod: Pod): boolean {
    return !this.initial.stuck.has(pod) && !this.initial.unreachable.has(pod.node);
  }

  /** Whether any pod has finished stopping. */
  *finishStopping(): Steps<boolean> {
    const stopped = [...this.terminating].filter((pod) => this.canStop(pod));
    for (const pod of stopped) yield this.remove(pod);
    return stopped.length > 0;
  }

  /** Tries only the pods that the scheduler has not seen yet. */
  *scheduleNew(): Steps<void> {
    yield* this.scheduleEach(this.takeNew());
  }

  /** Tries all that wait, for as long as that helps: one pod's place can open a domain for another. */
  *scheduleAll(): Steps<void> {
    for (let before = -1; before < this.placements;) {
      before = this.placements;
      yield* this.scheduleEach([...this.unschedulable, ...this.takeNew()]);
    }
  }

  isUnschedulable(pod: Pod): boolean {
    return this.unschedulable.has(pod);
  }

  /** A node that is being drained is no answer to why a pod finds none. */
  whyWaiting(pod: Pod, isDrained: (node: string) => boolean): PendingReason {
    const awaited = !this.unschedulable.has(pod) && this.statefulSets.awaitedBy(pod);
    if (awaited) return { kind: 'waits-for-pod', pod: awaited };
    const { misfits } = this.scheduler.verdict(pod);
    return whyNoNodeFits([...misfits].flatMap(([node, found]) => (isDrained(node) ? [] : [found])));
  }

  private takeNew(): Pod[] {
    const [awaiting, made] = partition(this.upcoming, (pod) => !!this.statefulSets.awaitedBy(pod));
    this.upcoming = awaiting;
    return made;
  }

  private replace(pod: Pod): void {
    if (!isRescheduled(pod)) return;
    // A pod that fails on a healthy node will fail on the next one too.
    const ready = pod.ready || pod.deleting || this.initial.notReady.has(pod.node);
    this.upcoming.push({
      ...pod,
      ...replacementOf(pod),
      node: undefined,
      startedAt: undefined,
      deleting: false,
      ready,
      phase: ready ? 'Running' : pod.phase,
    });
  }

  private *scheduleEach(pods: Pod[]): Steps<void> {
    for (const pod of this.variation.orderPods(pods).sort((a, b) => priorityOf(b) - priorityOf(a))) {
      this.state.looks++;
      const node = this.finder.find(pod) ?? this.preemptFor(pod);
      if (node === undefined) this.unschedulable.add(pod);
      else this.bind(pod, node);
      yield;
    }
  }

  private bind(pod: Pod, node: string): void {
    const placed = { ...pod, node };
    this.placements++;
    this.destinations.set(pod.uid, node);
    this.state.looks += POD_STEP;
    this.unschedulable.delete(pod);
    this.state.addPod(placed, node);
    this.budgets.count(1, placed);
    this.statefulSets.setReady(placed, placed.ready);
  }

  /** The victims go at once, since the scheduler keeps their room for the pod while they stop. */
  private preemptFor(pod: Pod): string | undefined {
    // Preemption asks every node, so in a large cluster each pod tries it only once.
    const mayTry = this.finder.isSmall || !this.unschedulable.has(pod);
    if (!mayTry || priorityOf(pod) <= this.initial.lowestPriority) return undefined;
    this.state.looks += this.state.nodes.size;
    const preemption = preempt(pod, this.scheduler, {
      budgetsOf: this.budgets.budgetsOf,
      allowed: (budget) => this.budgets.allowed(budget),
      enough: this.finder.isSmall ? undefined : NODES_TO_SCORE,
      shuffle: this.variation.shuffle,
    });
    for (const victim of (preemption?.victims ?? []) as Pod[]) {
      if (!this.state.isTerminating(victim) && !this.preempted.has(victim.uid))
        this.preempted.set(victim.uid, { victim, by: pod });
      this.remove(victim);
    }
    return preemption?.node;
  }
}
