/** Follows the objects of one case, and tells when they have come to rest. */
import { setTimeout as sleep } from 'node:timers/promises';
import { conditionOf, isFalse, isTrue } from '@/sandbox/kube/conditions';
import type { Node, Pod } from '@/sandbox/kube/core';
import { valueAt } from '@/sandbox/kube/json';
import { isDeleting } from '@/sandbox/kube/object';
import { PATIENCE } from '@/scripts/lib/patience.js';
import type { Stored } from '@/testing/admin-client';
import type { World } from '@/bench/foresight/world';
import { isDaemon, workloadOf } from './outcome';

const TICK_MS = 500;
const GIVE_UP_MS = 8 * 60_000;
/** A pod that has come back this often to a cordoned node is taken to do so for ever. */
const RETURNS = 3;

/** How long nothing must happen. The real Cluster API looks at a drain every 20 seconds. */
export const STILL_MS = { idle: 3_000 + 2_000 * PATIENCE, draining: PATIENCE > 1 ? 32_000 : 12_000 };

/** The part of an object whose change shows that something goes on. */
function stateOf(object: Stored): string | undefined {
  const { kind, metadata } = object;
  const field = (path: string): string => String(valueAt(object, path));
  const ending = isDeleting(object) ? ' deleting' : '';
  const refusal = isFalse(object, 'PodScheduled') ? conditionOf(object, 'PodScheduled')?.reason : 'new';
  const states: Record<string, () => string> = {
    Pod: () =>
      `${(object as Pod).spec.nodeName ?? refusal}${isTrue(object, 'Ready') ? ' ready' : ''}${ending}`,
    Node: () =>
      JSON.stringify([
        Object.keys(metadata.labels ?? {}).length,
        (object as Node).spec.taints?.map(({ key }) => key),
      ]),
    Machine: () => `${isTrue(object, 'Available') ? 'available' : 'unavailable'}${ending}`,
    MachineSet: () => `${field('spec.replicas')} replicas`,
    MachineDeployment: () => `generation ${metadata.generation}, seen ${field('status.observedGeneration')}`,
    PersistentVolumeClaim: () => field('status.phase'),
    PodDisruptionBudget: () => `allows ${field('status.disruptionsAllowed')}`,
  };
  return states[kind]?.();
}

export class CaseWatcher {
  readonly timeline: string[] = [];
  readonly disruptions: Record<string, string> = {};
  readonly preempted: string[] = [];
  onMachineChange?: () => void;
  private readonly startedAt = Date.now();
  private readonly states = new Map<string | undefined, string>();
  /** By workload, the UIDs of its pods that were bound to a node which was cordoned at the time. */
  private readonly returns = new Map<string, Set<string | undefined>>();
  private readonly bound = new Set<string | undefined>();
  private changedAt = 0;

  constructor(
    readonly world: World,
    readonly caseName: string,
  ) {
    world.listen(caseName, (object) => this.note(object));
  }

  list<T = Stored>(kind: string): T[] {
    return this.world.of<T>(this.caseName, kind);
  }

  log(line: string): void {
    this.timeline.push(`${((Date.now() - this.startedAt) / 1000).toFixed(1)} ${line}`);
    this.changedAt = this.world.load.calmMs;
  }

  /** Whether the pod is one of those that are evicted and come back to the same node, again and again. */
  keepsReturning(pod: Pod): boolean {
    const returned = this.returns.get(workloadOf(pod));
    return !!returned && returned.size >= RETURNS && (!pod.spec.nodeName || returned.has(pod.metadata.uid));
  }

  /** Resolves when `isReached` holds, no pod is on its way, and nothing has changed for the time given. */
  async rest(what: string, stillMs: () => number, isReached: () => boolean = () => true): Promise<void> {
    const deadline = Date.now() + GIVE_UP_MS;
    this.changedAt = this.world.load.calmMs;
    while (
      this.world.load.calmMs - this.changedAt < stillMs() ||
      !isReached() ||
      this.list<Pod>('Pod').some((pod) => this.isOnItsWay(pod))
    ) {
      if (Date.now() > deadline) throw new Error(`Gave up waiting for ${what}.`);
      await sleep(TICK_MS);
    }
  }

  private nodeOf({ spec }: Pod): Node | undefined {
    return this.list<Node>('Node').find(({ metadata }) => metadata.name === spec.nodeName);
  }

  private isOnItsWay(pod: Pod): boolean {
    const node = this.nodeOf(pod);
    // Kubernetes takes up to a minute to collect the pods of a node that is gone.
    if (pod.spec.nodeName && !node) return !isDaemon(pod);
    if (this.keepsReturning(pod)) return false;
    if (!node) return !isFalse(pod, 'PodScheduled') || !!pod.status?.nominatedNodeName;
    return (
      conditionOf(node, 'Ready')?.status !== 'Unknown' && (isDeleting(pod) || !pod.status?.containerStatuses)
    );
  }

  /** Whether it is news. */
  private notePod(pod: Pod): boolean {
    const { uid = '' } = pod.metadata;
    const reason = conditionOf(pod, 'DisruptionTarget')?.reason;
    if (reason === 'PreemptionByScheduler' && !this.disruptions[uid]) this.preempted.push(workloadOf(pod));
    if (reason) this.disruptions[uid] ??= reason;
    if (pod.spec.nodeName && !this.bound.has(uid)) {
      this.bound.add(uid);
      if (this.nodeOf(pod)?.spec.unschedulable && !isDaemon(pod))
        this.returns.set(workloadOf(pod), new Set(this.returns.get(workloadOf(pod))).add(uid));
    }
    return !this.keepsReturning(pod);
  }

  private note(object: Stored): void {
    const { kind, metadata } = object;
    if (kind === 'Machine') this.onMachineChange?.();
    if (kind === 'Pod' && !this.notePod(object as Pod)) return;
    const known = stateOf(object);
    const state = known && (this.list(kind).includes(object) ? known : 'gone');
    if (!state || this.states.get(metadata.uid) === state) return;
    this.states.set(metadata.uid, state);
    // The budgets and claims of pods that keep returning never rest either.
    const churns = [...this.returns.values()].some(({ size }) => size >= RETURNS);
    if (!churns || !/^P(ersistent|odDisruption)/.test(kind)) this.log(`${kind} ${metadata.name}: ${state}`);
  }
}
