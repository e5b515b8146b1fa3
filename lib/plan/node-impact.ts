import type { Capacity } from '@/lib/capi/capacity';
import type { Resources } from '@/lib/kube/requests';
import type { Subject } from './subject';

export interface Disruption {
  node: string;
  /** `drain` leaves the node standing. `remove` takes it away at once, without asking any budget. */
  how: 'drain' | 'remove';
  /** The UIDs of the pods that a drain leaves, for lack of consent. */
  spares?: string[];
}

/** Nodes that are drained and come back, some at a time, with what they will then have for pods. */
export interface Reboot {
  pool: string;
  atOnce: number;
  nodes: { name: string; allocatable: Resources }[];
}

/** A DaemonSet that gives up nodes. Without `nodes`, they cannot be listed and it may. */
export interface Withdrawal {
  daemonSet: Subject;
  nodes?: { lost: string[]; served: number };
}

/** What a change does to nodes that its writes to groups do not show. Foresight takes it as an input. */
export interface NodeImpact {
  disruptions: Disruption[];
  reboots: Reboot[];
  withdrawals?: Withdrawal[];
  /** The writes change machines in a way that Nodedeck cannot work out. */
  uncounted?: boolean;
  /** The clusters whose groups change too, through a ClusterClass that they share. */
  otherClusters?: Subject[];
  /** The review is to say which groups take the pods. */
  namesDestinations?: boolean;
  /** By a group's name, the size of its new machines as the operator has stated it. */
  statedSizes?: Map<string, Capacity>;
}
