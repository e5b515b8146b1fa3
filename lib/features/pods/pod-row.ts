import { healthOf, type Health, type Pod } from '@/lib/kube/pod';
import type { Freshness } from '@/lib/kube/listing';

export interface PodRow {
  name: string;
  namespace: string;
  status: string;
  health: Health;
  readyContainers: number;
  containers: number;
  restarts: number;
  lastRestartAt: string | null;
  qos: string | null;
  node: string | null;
  /** The workload that made it: the Deployment, not the ReplicaSet in between. */
  parent: { kind: string; name: string } | null;
  createdAt: string | null;
}

export function toPodRow(pod: Pod, parent: Pod['owner']): PodRow {
  return {
    name: pod.name,
    namespace: pod.namespace,
    status: pod.status,
    health: healthOf(pod),
    readyContainers: pod.readyContainers,
    containers: pod.containers,
    restarts: pod.restarts,
    lastRestartAt: pod.lastRestartAt ?? null,
    qos: pod.qos ?? null,
    node: pod.node ?? null,
    parent: parent ? { kind: parent.kind, name: parent.name } : null,
    createdAt: pod.createdAt ?? null,
  };
}

/** `counts` is null while the pods are not known. */
export interface PodSummary extends Freshness {
  counts: { all: number; trouble: number; completed: number } | null;
}

/** The filters that take one value out of those that the pods have. */
export const POD_FIELDS = ['status', 'qos', 'node', 'namespace'] as const;
export type PodField = (typeof POD_FIELDS)[number];

/** The values of the filter `health`. */
export const HEALTH_FILTERS = ['not-running', 'trouble', 'completed'] as const;
export type HealthFilter = (typeof HEALTH_FILTERS)[number];

/** A value that a filter offers, and how many pods have it. */
export interface PodChoice {
  name: string;
  pods: number;
}

/** Statuses that a healthy pod passes through on its way in or out. */
export function isPassing(status: string): boolean {
  return /^(Pending|SchedulingGated|ContainerCreating|PodInitializing|Terminating|Init:\d+\/\d+)$/.test(
    status,
  );
}
