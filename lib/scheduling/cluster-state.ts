/** A cluster as the scheduler holds it: nodes, the pods on them, and storage. Fork it to try something out. */
import type { Namespace } from '@/lib/kube/namespace';
import type { StringMap } from '@/lib/kube/object';
import type { Pod } from '@/lib/kube/pod';
import type { Host } from './fit';
import type { Load } from './load';
import { nodeInfoOf, watchedNodeInfo, withPod, type NodeInfo } from './node-info';
import type { SchedulingPod } from './pod';
import { PodIndex } from './pod-index';
import { Storage, type StorageObjects } from './storage';
import { TopologyCounts } from './topology-counts';
import { bindClaims } from './volume-binder';

export interface ClusterObjects {
  nodes: readonly Host[];
  podsOn(node: string): readonly Pod[];
  storage?: StorageObjects;
  /** Left out when they cannot be read. */
  namespaces?: readonly Namespace[];
}

export class ClusterState {
  readonly counts: TopologyCounts;
  /** How often a node has been looked at. It measures work without a clock, so equal input meets a limit alike. */
  looks = 0;

  private constructor(
    private readonly infos: Map<string, NodeInfo>,
    readonly index: PodIndex,
    readonly storage: Storage,
    readonly namespaceLabels: ReadonlyMap<string, StringMap> | undefined,
    private readonly terminating: Set<SchedulingPod>,
  ) {
    this.counts = new TopologyCounts(infos, index, (looks) => (this.looks += looks));
  }

  /** Finished pods are left out. Terminating ones hold their room until they are removed. */
  static of({ nodes, podsOn, storage = {}, namespaces }: ClusterObjects): ClusterState {
    const infos = new Map(nodes.map((host) => [host.name, watchedNodeInfo(host, podsOn(host.name))]));
    const labels = namespaces && new Map(namespaces.map((each) => [each.name, each.labels]));
    return new ClusterState(infos, new PodIndex(infos.values()), Storage.of(storage), labels, new Set());
  }

  /** An independent copy. It costs a step for each node, and none for a pod. */
  fork(): ClusterState {
    const { infos, index, storage, namespaceLabels, terminating } = this;
    return new ClusterState(new Map(infos), index, storage.fork(), namespaceLabels, new Set(terminating));
  }

  get nodes(): ReadonlyMap<string, NodeInfo> {
    return this.infos;
  }

  /** `load` spares adding up the pods again, where the caller has done that. */
  addNode(host: Host, pods: readonly SchedulingPod[] = [], load?: Load): void {
    this.removeNode(host.name);
    for (const pod of pods) this.index.add(pod, host.name);
    this.put({ ...nodeInfoOf(host, pods), ...(load && { load: () => load }) });
  }

  /** Puts a node back as it once was in this state, with the pods that it had then. */
  restoreNode(node: NodeInfo): void {
    this.removeNode(node.host.name);
    this.put(node);
  }

  /** Gives the node of that name other labels, taints, room or a cordon. Its pods stay. */
  updateNode(host: Host): void {
    const node = this.named(host.name);
    this.counts.countNode(-1, node);
    this.put({ ...node, host });
  }

  /** Its pods go with it. */
  removeNode(name: string): void {
    const node = this.infos.get(name);
    if (!node) return;
    this.counts.countNode(-1, node);
    this.infos.delete(name);
  }

  /** Claims that waited for their first consumer are bound there. */
  addPod(pod: SchedulingPod, nodeName: string): void {
    if (pod.claims) bindClaims(pod, this.named(nodeName).host, this.storage);
    this.index.add(pod, nodeName);
    this.restorePod(pod, nodeName);
  }

  /** Does nothing unless the pod is on that node. */
  removePod(pod: SchedulingPod, nodeName: string): void {
    const node = this.infos.get(nodeName);
    if (!node?.pods.includes(pod)) return;
    this.counts.countPod(-1, node.host, pod);
    this.infos.set(nodeName, nodeInfoOf(node.host, node.pods.toSpliced(node.pods.indexOf(pod), 1)));
  }

  /** Undoes `removePod`. */
  restorePod(pod: SchedulingPod, nodeName: string): void {
    const node = this.named(nodeName);
    this.infos.set(nodeName, withPod(node, pod));
    this.counts.countPod(1, node.host, pod);
  }

  /** It keeps its room, ports and claims and still attracts and repels, but no longer counts for topology spread. */
  terminatePod(pod: SchedulingPod, nodeName: string): void {
    const node = this.infos.get(nodeName);
    if (!node?.pods.includes(pod)) return;
    this.counts.countPod(-1, node.host, pod);
    this.terminating.add(pod);
    this.counts.countPod(1, node.host, pod);
  }

  isTerminating(pod: SchedulingPod): boolean {
    return !!pod.deleting || this.terminating.has(pod);
  }

  private put(node: NodeInfo): void {
    this.infos.set(node.host.name, node);
    this.counts.countNode(1, node);
  }

  private named(name: string): NodeInfo {
    const node = this.infos.get(name);
    if (!node) throw new Error(`The cluster state has no node ${name}.`);
    return node;
  }
}
