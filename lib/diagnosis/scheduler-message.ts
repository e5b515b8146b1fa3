/** Compares kube-scheduler's own account of a Pending pod with what Nodedeck's model finds. */
import type { Misfit } from '@/lib/scheduling/fit';

/** The reasons of the scheduler's plugins, in the words of Kubernetes 1.28 to 1.34. */
const REASONS: [RegExp, ...Misfit['kind'][]][] = [
  [/were unschedulable/, 'cordon'],
  [/untolerated taint/, 'taint', 'cordon'],
  [/Pod's node affinity|\[NodeAffinity\]/, 'selector', 'affinity'],
  [/free ports/, 'port'],
  [/Too many pods/, 'pods'],
  [/Insufficient /, 'resource'],
  [/ReadWriteOncePod/, 'claim-in-use'],
  [/max volume count/, 'volume-limit'],
  [/persistentvolume(claim)? "|unbound immediate|non-existent pv/, 'claim'],
  [/volume node affinity|PersistentVolume's node affinity|\[VolumeBinding\]/, 'volume-affinity'],
  [/available persistent volumes|enough free storage/, 'no-volume'],
  [/volume zone/, 'volume-zone'],
  [/topology spread/, 'spread', 'spread-key'],
  [/match pod affinity/, 'pod-affinity'],
  [/match pod anti-affinity/, 'pod-anti-affinity'],
  [/existing pods anti-affinity/, 'repelled'],
];

/** "0/3 nodes are available: 1 Insufficient cpu, 2 node(s) were unschedulable. preemption: …" gives two. */
export function schedulerReasonsIn(message: string): string[] {
  return message
    .replace(/^0\/\d+ nodes are available: /, '')
    .replace(/\.? (no new claims to deallocate|preemption:).*/s, '')
    .split(/, (?=\d+ )/);
}

/** Nodes are cordoned and tainted all through a rollout, and the message is only as new as the last attempt. */
const PASSING = /were unschedulable|untolerated taint/;

/** Whether the model finds each of the scheduler's reasons on some node. It may find more: the scheduler stops at the first. */
export function agreesWithScheduler(message: string, misfits: Misfit[]): boolean {
  const found = new Set(misfits.map(({ kind }) => kind));
  const isFound = (reason: string): boolean =>
    REASONS.some(([words, ...kinds]) => words.test(reason) && kinds.some((kind) => found.has(kind)));
  const reasons = schedulerReasonsIn(message);
  return reasons.some(isFound) && reasons.every((reason) => isFound(reason) || PASSING.test(reason));
}
