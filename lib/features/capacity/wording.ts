import { describeNoFit } from '@/lib/scheduling/reasons';
import type { StrandedReason } from './loss';

/** A sentence about one pod of the workload. */
export function describeStranded(reason: StrandedReason | undefined): string {
  if (!reason) return 'It finds no node.';
  if (reason.kind === 'no-controller') return 'It has no controller, so nothing makes it again.';
  if (reason.kind === 'never-evicted')
    return 'It tolerates an unreachable node without a time limit, so it stays there until the node is deleted.';
  return `It ${describeNoFit(reason)}.`;
}
