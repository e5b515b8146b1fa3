import { once } from 'es-toolkit';
import { oncePer } from '@/lib/base/collections';
import { isFinished, type Pod } from '@/lib/kube/pod';
import type { Host } from './fit';
import { addToLoad, copyOfLoad, loadOf, type Load } from './load';
import type { SchedulingPod } from './pod';

/** A node with its pods. It never changes: a state replaces it, so that forks can share it. */
export interface NodeInfo {
  readonly host: Host;
  readonly pods: readonly SchedulingPod[];
  load(): Load;
  /** Whether the controller with this UID has a pod here. */
  runsPodOf(owner: string | undefined): boolean;
}

function withLoad(pods: readonly SchedulingPod[]): Omit<NodeInfo, 'host'> {
  // Both in one pass, since fetching the pods from memory is most of the cost.
  const summary = once(() => ({
    load: loadOf(pods.map(({ demands }) => demands)),
    owners: new Set(pods.map(({ owner }) => owner?.uid)),
  }));
  return { pods, load: () => summary().load, runsPodOf: (owner) => summary().owners.has(owner) };
}

export function nodeInfoOf(host: Host, pods: readonly SchedulingPod[]): NodeInfo {
  return { host, ...withLoad(pods) };
}

/** It builds on what is known of the node, since reading its other pods again is slow in a large cluster. */
export function withPod(node: NodeInfo, pod: SchedulingPod): NodeInfo {
  const load = copyOfLoad(node.load());
  addToLoad(load, pod.demands);
  return {
    host: node.host,
    pods: [...node.pods, pod],
    load: () => load,
    runsPodOf: (owner) => owner === pod.owner?.uid || node.runsPodOf(owner),
  };
}

/** The store keeps a node's list until one of its pods changes, so this serves many requests. */
const unfinished = oncePer((pods: readonly Pod[]) => withLoad(pods.filter((pod) => !isFinished(pod))));

export function watchedNodeInfo(host: Host, pods: readonly Pod[]): NodeInfo {
  return { host, ...unfinished(pods) };
}
