import type { GroupSettings } from '@/lib/capi/settings/values';
import type { Listing } from '@/lib/kube/listing';
import type { Subject } from '@/lib/plan/subject';

export const FAILURE_KINDS = ['zone', 'group', 'node'] as const;
export type FailureKind = (typeof FAILURE_KINDS)[number];

export interface StrandedWorkload extends Subject {
  pods: number;
  replicas: number;
  /** Whether none of its pods is left. */
  down: boolean;
  message: string;
}

export interface FailureRow {
  kind: FailureKind;
  name: string;
  nodes: number;
  /** Whether every pod runs again on the nodes that are left. Null when that could not be worked out. */
  survives: boolean | null;
  /** False when that depends on the order in which the pods are scheduled, or on something that was not checked. */
  certain: boolean;
  stranded: StrandedWorkload[];
  /** Whether `stranded` was cut short. */
  mayStrandMore: boolean;
  /** These lose all their pods, and are down until those run again. */
  interrupted: Subject[];
  /** No pod is scheduled while the control plane lacks a majority. `survives` takes it to be restored. */
  losesControlPlane: boolean;
}

export interface OneZone extends Subject {
  zone: string;
}

export interface ResilienceListing extends Listing<FailureRow> {
  /** How many failures of each kind there are, and how many of them strand a pod. */
  counts: Record<FailureKind, { checked: number; stranding: number }>;
  /** Groups, and workloads with several pods, that sit in one zone of a cluster that has more. */
  oneZone: OneZone[];
}

export interface Saving {
  nodes: number;
  size: string;
  /** Negative where the group needs more than it has. */
  savedCpus: number;
  savedBytes: number;
  from: Partial<GroupSettings>;
  to: Partial<GroupSettings>;
}

export interface SavingRow {
  name: string;
  kind: string;
  nodes: number;
  size: string | null;
  /** The smallest count of today's size, and then a smaller size where that saves more. */
  options: Saving[];
  /** Why there is none. */
  message: string | null;
}

export interface UsageRow {
  name: string;
  kind: string;
  /** In cores and bytes. Null unless the metrics API has figures for all Ready nodes of the group. */
  used: { cpu: number; memory: number } | null;
}

export interface GroupWorkload extends Subject {
  /** On the group's nodes. */
  pods: number;
  ready: number;
  cpu: number;
  memory: number;
}
