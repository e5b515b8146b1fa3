import type { Foresight } from '@/lib/foresight/prediction';
import type { GroupEffect } from '@/lib/impact/machines';
import type { Plan } from './plan';

export interface DryRun {
  verdict: 'passed' | 'refused' | 'unchecked';
  /** The API server's words, or why it could not be asked. */
  message?: string;
  warnings: string[];
}

/** All that the operator sees before a change is applied. */
export interface Review extends Omit<Plan, 'writes' | 'accepted'> {
  id: string;
  digest: string;
  writeCount: number;
  effects: GroupEffect[];
  foresight: Foresight;
  dryRun: DryRun;
  diff: string;
  commands: string;
  gitPatch: string;
}

/** Failures travel as values: an error thrown in a server action reaches the browser without its message. */
export type PreviewResult = { status: 'reviewed'; review: Review } | { status: 'failed'; message: string };

export type ApplyResult =
  | { status: 'applied'; message: string; warnings: string[] }
  /** The cluster has moved on, or a guard refuses. Nothing was written. */
  | { status: 'reviewed'; review: Review }
  /** `standing` lists what was written and remains. */
  | { status: 'failed'; message: string; standing: string[] };

/** Why a review cannot be applied, if so. */
export function applyObstacle({ conflicts, blockers, writeCount }: Review): string | undefined {
  if (conflicts.length > 0) return 'Someone else has changed the same fields.';
  if (blockers.length > 0) return 'The change is refused as it stands.';
  return writeCount === 0 ? 'The cluster is already as this change would make it.' : undefined;
}
