/** The nodes of one sequence as they leave and come, within its limits. */
import type { NodeExit } from '@/lib/foresight/transition';
import { Drain, type HeldPod } from './drain';
import type { InitialState, PlannedSequence } from './initial-state';
import type { NewNode } from './node-templates';
import type { PodLifecycle } from './pod-lifecycle';

export function addNode({ host, pods }: NewNode, lifecycle: PodLifecycle): void {
  lifecycle.state.addNode(host, pods);
  lifecycle.finder.reopen(host.name);
}

export class SequenceProgress {
  readonly drains = new Set<Drain>();
  readonly keepingVolumes: HeldPod[] = [];
  /** Nodes that have been drained and are still there. */
  private readonly rebooting: string[] = [];
  private started = 0;
  private arrived = 0;
  /** What is left of the sequence's limits. */
  private surge: number;
  private unavailable: number;

  constructor(
    private readonly sequence: PlannedSequence,
    /** In the order in which they leave. */
    readonly exits: NodeExit[],
    private readonly pods: PodLifecycle,
    private readonly initial: InitialState,
  ) {
    this.surge = sequence.surge;
    this.unavailable = sequence.unavailable;
  }

  get expectsNode(): boolean {
    return this.arrived < this.sequence.arriving && this.surge > 0;
  }

  beginDrains(): void {
    // With nothing more to come, waiting for a machine would be waiting for ever.
    while (this.unavailable > 0 || (this.drains.size === 0 && !this.expectsNode)) {
      const exit = this.exits[this.started];
      if (!exit) return;
      this.started++;
      this.unavailable--;
      this.begin(exit);
    }
  }

  /** Whether any drain was over. */
  finishDrains(): boolean {
    const over = [...this.drains].filter(({ remaining }) => remaining.length === 0);
    for (const drain of over) this.finish(drain);
    return over.length > 0;
  }

  /** The pods that are still on a node that is destroyed go with it. */
  finish(drain: Drain): void {
    const { node, how } = drain.exit;
    this.drains.delete(drain);
    this.surge++;
    if (node === undefined) return;
    if (how === 'drain') return void this.rebooting.push(node);
    this.keepingVolumes.push(...drain.keepingVolumes);
    for (const pod of this.pods.podsOn(node)) this.pods.remove(pod);
    this.pods.state.removeNode(node);
  }

  addNextNode(): void {
    const { template, reboot } = this.sequence;
    if (reboot) this.bringBack(this.rebooting.shift());
    else if (template) addNode(template.newNode(this.arrived), this.pods);
    this.arrived++;
    this.surge--;
    this.unavailable++;
  }

  private begin(exit: NodeExit): void {
    const { state } = this.pods;
    const host = state.nodes.get(exit.node ?? '')?.host;
    if (host && !host.cordoned) state.updateNode({ ...host, cordoned: true });
    this.drains.add(new Drain(exit, this.pods, this.initial));
  }

  private bringBack(name = ''): void {
    const host = this.initial.scheduler.state.nodes.get(name)?.host;
    const rebooted = this.sequence.reboot?.nodes.find((node) => node.name === name);
    if (!host || !rebooted) return;
    this.pods.state.updateNode({ ...host, allocatable: rebooted.allocatable });
    this.pods.finder.reopen(name);
  }
}
