/** Why a pod is not simply running, gathered from all the places in which Kubernetes says so. */
import { conditionsAt } from '@/lib/kube/conditions';
import type { KubeObject } from '@/lib/kube/object';
import { stringAt } from '@/lib/base/path';
import { podColumns } from '@/lib/kube/pod-columns';
import { containersOf, type Container, type Exit } from '@/lib/kube/pod-containers';
import { describeDeletion, NOT_READY } from './wording';

export interface Explanation {
  reason: string;
  message?: string;
}

export interface ContainerCause {
  name: string;
  role: Container['role'];
  restarts: number;
  /** Why it is not running, or not ready. Missing when its exit says all. */
  state?: Explanation;
  exit?: Exit;
  /** The run whose log explains it. A container that never started has none. */
  run?: 'current' | 'previous';
  log?: { text: string } | { problem: string };
}

export interface PodCause {
  uid: string;
  status: string;
  /** What concerns the pod as a whole: eviction, scheduling, deletion. */
  explanations: Explanation[];
  containers: ContainerCause[];
}

/** The reasons of conditions that only repeat the state of the containers. */
const CONTAINER_REASONS = ['ContainersNotReady', 'ContainersNotInitialized', 'PodCompleted', 'PodFailed'];

function podExplanations(pod: KubeObject): Explanation[] {
  const [reason, message] = ['reason', 'message'].map((field) => stringAt(pod, ['status', field]));
  const { deletionTimestamp, finalizers = [] } = pod.metadata;
  const conditions = conditionsAt(pod).flatMap((condition) => {
    const isProblem = condition.status === (condition.type === 'DisruptionTarget' ? 'True' : 'False');
    return isProblem && condition.reason && !CONTAINER_REASONS.includes(condition.reason)
      ? { reason: condition.reason, message: condition.message }
      : [];
  });
  return [
    ...(reason || message ? [{ reason: reason ?? 'Message', message }] : []),
    ...(deletionTimestamp ? [describeDeletion(finalizers)] : []),
    ...conditions,
  ];
}

function stateOf({ waiting, running, ready, role }: Container): Explanation | undefined {
  if (waiting) return { reason: waiting.reason ?? 'Waiting', message: waiting.message };
  if (!running) return undefined;
  return ready || role === 'init' ? { reason: 'Running' } : NOT_READY;
}

function toContainerCause(container: Container): ContainerCause {
  const { name, role, restarts, running, exit, lastExit } = container;
  const run = exit ? 'current' : lastExit ? 'previous' : running ? 'current' : undefined;
  return { name, role, restarts, state: stateOf(container), exit: exit ?? lastExit, run };
}

function mayBeAtFault({ exit, waiting, ready, restarts }: Container): boolean {
  if (exit) return exit.code !== 0;
  return waiting ? waiting.reason !== 'PodInitializing' : !ready || restarts > 0;
}

export function toPodCause(pod: KubeObject): PodCause {
  const { inits, apps } = containersOf(pod);
  const suspects = [...inits, ...apps].filter(mayBeAtFault);
  // With nothing to blame, those that have ended still say how.
  const shown = suspects.length > 0 ? suspects : apps.filter(({ exit }) => exit);
  return {
    uid: pod.metadata.uid ?? '',
    status: podColumns(pod).status,
    explanations: podExplanations(pod),
    containers: shown.map(toContainerCause),
  };
}
