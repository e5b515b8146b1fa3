import type { z } from 'zod';
import type { ClusterSnapshot } from '@/lib/capi/snapshot';
import type { Plan } from '@/lib/changes/plan';
import type { ClusterRef } from '@/lib/cluster-ref';
import type { Session } from '@/server/auth/session';

export interface Planned {
  plan: Plan;
  /** What the plan's effect on machines is worked out against. */
  snapshot?: ClusterSnapshot;
  /** Runs once the writes have landed, for work that goes on after the request. */
  onApplied?: () => void;
  /** It holds only writes that were reviewed, and that an interrupted apply left undone. */
  remainder?: boolean;
}

export interface PlanContext {
  session: Session;
  cluster: ClusterRef;
  changeId: string;
  /** While applying: the digest of the review. */
  reviewed?: string;
}

/** For each kind of change: the fresh reads that its planner needs, and the call to it. */
export type Planners<Change extends { type: string }> = {
  [Type in Change['type']]: (
    change: Extract<Change, { type: Type }>,
    context: PlanContext,
  ) => Promise<Planned>;
};

export type PlannersFor<Schemas extends readonly z.ZodType<{ type: string }>[]> = Planners<
  z.infer<Schemas[number]>
>;
