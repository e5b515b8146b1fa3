/** What the server answers while a change is proposed. */
import type { Finding } from '@/lib/plan/finding';
import type { Review, Worded } from './review';

export type GitReview =
  | { status: 'impossible'; reason: Worded<Finding> }
  | {
      status: 'ready';
      repository: string;
      branch: string;
      files: { path: string; verb: 'create' | 'change' | 'delete'; diff: string }[];
      findings: Worded<Finding>[];
      /** Changes with the diff, and with a difference between Git and the cluster. */
      digest: string;
    };

export type ProposeResult =
  /** `isNew` is false when the same change had been proposed already. */
  | { status: 'proposed'; number: number; url: string; isNew: boolean; warnings: string[] }
  /** The cluster has moved on, or a guard refuses. Nothing was proposed. */
  | { status: 'reviewed'; review: Review }
  /** The files have changed since the review. */
  | { status: 'moved'; git: GitReview };

/** What no longer holds when a change goes through Git: that it is undone, and that the caller may not write. */
export function asProposed(review: Review): Review {
  const denial = review.blockers.find(({ kind }) => kind === 'refused/missing-right');
  return {
    ...review,
    blockers: review.blockers.filter((finding) => finding !== denial),
    warnings: review.warnings.filter(({ kind }) => kind !== 'gitops'),
    consents: review.consents.filter(({ kind }) => kind !== 'gitops'),
    dryRun: denial ? { ...review.dryRun, verdict: 'unchecked', message: denial.message } : review.dryRun,
  };
}
