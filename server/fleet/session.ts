import type { Assumptions } from '@/lib/foresight/assumptions';
import type { ClusterRef } from '@/lib/kube/cluster-ref';
import type { Caller } from '@/server/kube/caller';
import type { Settings } from '@/server/settings';
import type { Fleet } from './fleet';

/** What requests need of the runner of operations. */
export interface Runner {
  /** Makes an operation of a drain whose nodes are queued. `false` if that cannot be stored. */
  adoptDrain(session: Session, cluster: ClusterRef, changeId: string, queue: string[]): Promise<boolean>;
}

/** What all requests of one console share. */
export interface Runtime {
  settings: Settings;
  fleet: Fleet;
  /** Only a serving console has one. */
  runner?: Runner;
}

/** The console, as one authenticated caller uses it. */
export interface Session extends Runtime {
  caller: Caller;
  /** The ID of the operation whose step is being reviewed or taken. */
  operation?: string;
  /** For the review of a later step: snapshots and workloads are read as the earlier steps will leave them. */
  assumed?: Assumptions;
}
