/** Which group serves a pod: those on whose new node it would fit, best first, and then the rest. */
import { isTopology, type Group } from '@/lib/capi/group';
import { autoscalingOf, desiredOf, isScaledOutside } from '@/lib/capi/settings/scaling';
import {
  candidateOf,
  fitIn,
  newNodeVerdict,
  schedulerOf,
  type GroupFit,
  type FitInput,
  type FitReason,
} from '@/lib/diagnosis/group-fit';
import type { Listing } from '@/lib/kube/listing';
import type { Demands, Unchecked } from '@/lib/kube/demands';
import { preferenceFor } from '@/lib/kube/node-terms';
import { replacementOf, type SchedulingPod } from '@/lib/scheduling/pod';
import { decidingReason, inOrder, criteriaFor, type OrderReason } from './rules';
import { profileOf, whyNoCandidate, type Exclusion } from './standing';

export type RankReason = FitReason | OrderReason | { kind: 'excluded'; exclusion: Exclusion };

export interface GroupRank extends Omit<GroupFit, 'reasons'> {
  reasons: RankReason[];
  /** From 1; null for a group that is out. With a rank, the first of `reasons` is the deciding one. */
  rank: number | null;
  desired: number | null;
  topology: boolean;
  /** Null where the count is the operator's. */
  autoscaler: { max: number | null } | null;
}

/** As the JSON API gives it, with its reasons in words. */
export interface RankedGroup extends Omit<GroupRank, 'reasons'> {
  reasons: string[];
}

export interface Ranking extends Listing<RankedGroup> {
  /** What the pod also asks for, and no verdict covers. */
  unchecked: Unchecked[];
  /** Whether it is a pod that waits for a node. */
  pending: boolean;
}

/** Tolerations only widen the choice, and every pod has some. */
function isUnconstrained({ nodeSelector, terms, preferences, podAffinity, spread }: Demands): boolean {
  return !nodeSelector && !terms && !preferences && !podAffinity && !spread;
}

/** A pod that runs already is ranked as its replacement would be, so that it does not stand in its own way. */
export function rankGroups(
  groups: Group[],
  input: FitInput,
  given: SchedulingPod & { node?: string },
): GroupRank[] {
  const scheduler = schedulerOf(input).fork();
  if (given.node) scheduler.state.removePod(given, given.node);
  const pod = given.node ? replacementOf(given) : given;
  const { demands } = pod;
  const judged = groups.map((group) => {
    const scope = { group, objects: input.objects };
    const candidate = candidateOf(group, input, scheduler);
    const range = autoscalingOf(group);
    const row: GroupRank = {
      ...fitIn(candidate, pod),
      rank: null,
      desired: desiredOf(group),
      topology: isTopology(group),
      autoscaler: range || isScaledOutside(group) ? { max: range?.max ?? null } : null,
    };
    return {
      ...profileOf(scope),
      preference: preferenceFor(demands.preferences ?? [], candidate.next.host),
      row,
      exclusion: whyNoCandidate(scope),
      onNewNode: newNodeVerdict(candidate, pod),
    };
  });
  const criteria = criteriaFor({ unconstrained: isUnconstrained(demands) });
  const ranked = inOrder(
    judged.filter(({ exclusion, onNewNode }) => !exclusion && onNewNode.fits),
    criteria,
  );
  const others = judged
    .filter((entry) => !ranked.includes(entry))
    .map(({ row, exclusion, onNewNode: { reason } }): GroupRank => {
      const excluded: RankReason[] | undefined = exclusion && [{ kind: 'excluded', exclusion }];
      if (row.room === 'now')
        return { ...row, reasons: excluded ?? (reason ? [{ ...reason, onNewNode: true }] : []) };
      return excluded && row.fits !== false ? { ...row, fits: false, room: null, reasons: excluded } : row;
    });
  const order = ({ fits }: GroupRank): number => [true, null, false].indexOf(fits);
  return [
    ...ranked.map(({ row }, place) => ({
      ...row,
      fits: true,
      rank: place + 1,
      reasons: [decidingReason(ranked, place, criteria), ...row.reasons],
    })),
    ...others.sort((a, b) => order(a) - order(b)),
  ];
}
