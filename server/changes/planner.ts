import type { z } from 'zod';
import type { Change } from '@/lib/api/changes';
import type { ClusterSnapshot } from '@/lib/capi/snapshot';
import type { Proposal } from '@/lib/plan/proposal';
import type { ClusterRef } from '@/lib/kube/cluster-ref';
import type { Session } from '@/server/fleet/session';

export interface Planned {
  proposal: Proposal<Change>;
  /** What the plan's effect on machines is worked out against. */
  snapshot?: ClusterSnapshot;
  /** Runs once the writes have landed, for work that goes on after the request. */
  onApplied?: () => Promise<void>;
  /** It holds only writes that were reviewed, and that an interrupted apply left undone. */
  remainder?: boolean;
  /** It has less to do than was reviewed, and not because that is done. So it takes a new review. */
  fallsShort?: boolean;
}

export interface PlanContext {
  session: Session;
  cluster: ClusterRef;
  changeId: string;
  /** While applying: the digest of the review. */
  reviewed?: string;
  /** The change is to reach the cluster through Git. So nothing undoes it, and the caller needs no right to write. */
  goesToGit?: boolean;
}

/** For each kind of change: the fresh reads that its planner needs, and the call to it. */
export type Planners<Changes extends { type: string }> = {
  [Type in Changes['type']]: (
    change: Extract<Changes, { type: Type }>,
    context: PlanContext,
  ) => Promise<Planned>;
};

export type PlannersFor<Schemas extends readonly z.ZodType<{ type: string }>[]> = Planners<
  z.infer<Schemas[number]>
>;
