/** What the server answers while an operation is planned, reviewed and steered. */
import { uniq } from 'es-toolkit';
import { groupBy } from '@/lib/base/collections';
import { nameList } from '@/lib/base/text';
import type { PlannedImage } from '@/lib/features/operations/planning/plan';
import type { Approval, StepChange, StepReviewRequest } from '@/lib/features/operations/schemas';
import { clusterKey, type ClusterRef } from '@/lib/kube/cluster-ref';
import { takesTick } from '@/lib/plan/consent';
import { isAlarming, type Finding } from '@/lib/plan/finding';
import type { GitReview } from './git';
import { severityOf, type Review, type Worded } from './review';

export interface StepOutline {
  index: number;
  cluster: ClusterRef;
  group: string | null;
  wave: number;
  title: string;
  change: StepChange;
  machines: number;
  /** It waits for an approval of its own, later. */
  isGated: boolean;
  viaGit?: boolean;
}

export interface PlanOutline {
  id: string;
  digest: string;
  title: string;
  steps: StepOutline[];
  findings: Worded<Finding>[];
  images: PlannedImage[];
  hasCanaries: boolean;
  window: string | null;
  /** Whose rights the steps will take, and for how long. */
  actor: string;
  termSeconds: number;
}

export interface StepReview extends Approval {
  /** Missing for a later batch of a drain, which the review of the first covers. */
  review?: Review;
  /** Missing unless the step goes through Git, and its files can be told before its turn. */
  git?: GitReview;
}

/** How many clusters are reviewed at once. */
export const REVIEWS_AT_ONCE = 4;

/** A failure travels as a value, as with a change. */
export type Outcome<Value> = { status: 'ok'; value: Value } | { status: 'failed'; message: string };

/** What to ask for the reviews of a plan. */
export function stepsByCluster({ id, steps }: PlanOutline): StepReviewRequest[] {
  return [...groupBy(steps, ({ cluster }) => clusterKey(cluster)).values()].flatMap((own) =>
    own[0]
      ? {
          operation: id,
          cluster: own[0].cluster,
          steps: own.map(({ index, change, viaGit }) => ({ index, change, viaGit })),
        }
      : [],
  );
}

/** Consents that read the same are given once. A step that is approved later asks for its typed name then. */
export function consentsOf(
  { steps }: PlanOutline,
  reviews: StepReview[],
): Pick<Review, 'consents' | 'confirmName'> {
  const byIndex = new Map(steps.map((step) => [step.index, step]));
  const asked = reviews.flatMap(({ index, review }) => {
    const step = byIndex.get(index);
    return step && review ? { step, review } : [];
  });
  const ticks = asked.flatMap(({ step, review }) =>
    review.consents.filter(takesTick).map((consent) => ({ step, consent })),
  );
  const isFleet = new Set(steps.map(({ cluster }) => clusterKey(cluster))).size > 1;
  const placeOf = ({ group, cluster }: StepOutline): string =>
    [group, (isFleet || !group) && clusterKey(cluster)].filter(Boolean).join(' in ');
  const consents = [...groupBy(ticks, ({ consent }) => consent.message)].flatMap(([message, own]) => {
    // A consent counts the losses of one step, so it must say how often they happen.
    const itsSteps = uniq(own.map(({ step }) => step));
    const times = itsSteps.length > 1 ? `each of ${itsSteps.length} steps: ` : '';
    const places = nameList(uniq(itsSteps.map(placeOf)), 3);
    return own[0] ? { ...own[0].consent, message: `${message} This is for ${times}${places}.` } : [];
  });
  return {
    consents,
    confirmName: asked.find(({ step, review }) => review.confirmName && !step.isGated)?.review.confirmName,
  };
}

/** Whether starting takes `--yes`. */
export function hasWarnings({ findings }: PlanOutline, reviews: StepReview[]): boolean {
  return (
    findings.some(isAlarming) ||
    reviews.some(({ review }) => review && isAlarming({ severity: severityOf(review) }))
  );
}
