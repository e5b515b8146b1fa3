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
  /** The UIDs of its pods' controllers. */
  owners(): ReadonlySet<string | undefined>;
}

const withLoad = (pods: readonly SchedulingPod[]): Omit<NodeInfo, 'host'> => ({
  pods,
  load: once(() => loadOf(pods.map(({ demands }) => demands))),
  owners: once(() => new Set(pods.map(({ owner }) => owner?.uid))),
});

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
    owners: once(() => new Set(node.owners()).add(pod.owner?.uid)),
  };
}

/** The store keeps a node's list until one of its pods changes, so this serves many requests. */
const unfinished = oncePer((pods: readonly Pod[]) => withLoad(pods.filter((pod) => !isFinished(pod))));

export function watchedNodeInfo(host: Host, pods: readonly Pod[]): NodeInfo {
  return { host, ...unfinished(pods) };
}
