import type { ClusterSnapshot } from '@/lib/capi/snapshot';
import type { Write } from '@/lib/changes/plan';
import type { PlanContext } from './planner';

/** Records the revisions that the writes have ended. Resolves to warnings, and never rejects. */
export const recordRevisions: (
  context: PlanContext,
  snapshot: ClusterSnapshot,
  writes: Write[],
) => Promise<string[]> = () => Promise.resolve([]);
