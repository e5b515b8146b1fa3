import { once } from 'es-toolkit';
import { oncePer } from '@/lib/base/collections';
import { isFinished, type Pod } from '@/lib/kube/pod';
import type { Host } from './fit';
import { loadOf, type Load } from './load';
import type { SchedulingPod } from './pod';

/** A node with its pods. It never changes: a state replaces it, so that forks can share it. */
export interface NodeInfo {
  readonly host: Host;
  readonly pods: readonly SchedulingPod[];
  load(): Load;
}

const withLoad = (pods: readonly SchedulingPod[]): Omit<NodeInfo, 'host'> => ({
  pods,
  load: once(() => loadOf(pods.map(({ demands }) => demands))),
});

export function nodeInfoOf(host: Host, pods: readonly SchedulingPod[]): NodeInfo {
  return { host, ...withLoad(pods) };
}

/** The store keeps a node's list until one of its pods changes, so this serves many requests. */
const unfinished = oncePer((pods: readonly Pod[]) => withLoad(pods.filter((pod) => !isFinished(pod))));

export function watchedNodeInfo(host: Host, pods: readonly Pod[]): NodeInfo {
  return { host, ...unfinished(pods) };
}
