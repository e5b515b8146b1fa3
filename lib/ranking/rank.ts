/** Which group serves a pod: those on whose new node it would fit, best first, and then the rest. */
import { isTopology, type Group } from '@/lib/capi/group';
import { autoscalingOf, desiredOf, isScaledOutside } from '@/lib/capi/settings/scaling';
import {
  candidateOf,
  fitIn,
  newNodeVerdict,
  type GroupFit,
  type Surroundings,
} from '@/lib/diagnosis/group-fit';
import type { Listing } from '@/lib/listing';
import type { Demands, Unchecked } from '@/lib/scheduling/demands';
import { preferenceFor } from '@/lib/scheduling/node-terms';
import { decidingReason, inOrder, rulesFor } from './rules';
import { standingOf, whyNoCandidate } from './standing';

export interface RankedGroup extends GroupFit {
  /** From 1; null for a group that is out. With a rank, the first of `reasons` is the deciding one. */
  rank: number | null;
  desired: number | null;
  topology: boolean;
  /** Null where the count is the operator's. */
  autoscaler: { max: number | null } | null;
}

export interface Ranking extends Listing<RankedGroup> {
  /** What the pod also asks for, and no verdict covers. */
  unchecked: Unchecked[];
  /** Whether it is a pod that waits for a node. */
  pending: boolean;
}

/** Tolerations only widen the choice, and every pod has some. */
function isUnconstrained({ nodeSelector, terms, preferences, unchecked = [] }: Demands): boolean {
  const relative = unchecked.some((name) => name === 'pod affinity' || name === 'topology spread');
  return !nodeSelector && !terms && !preferences && !relative;
}

export function rankGroups(groups: Group[], surroundings: Surroundings, demands: Demands): RankedGroup[] {
  const judged = groups.map((group) => {
    const scope = { group, objects: surroundings.objects };
    const candidate = candidateOf(group, surroundings);
    const range = autoscalingOf(group);
    const row: RankedGroup = {
      ...fitIn(candidate, demands),
      rank: null,
      desired: desiredOf(group),
      topology: isTopology(group),
      autoscaler: range || isScaledOutside(group) ? { max: range?.max ?? null } : null,
    };
    return {
      ...standingOf(scope),
      preference: preferenceFor(demands.preferences ?? [], candidate.next.host),
      row,
      barred: whyNoCandidate(scope),
      onNewNode: newNodeVerdict(candidate, demands),
    };
  });
  const rules = rulesFor({ unconstrained: isUnconstrained(demands) });
  const ranked = inOrder(
    judged.filter(({ barred, onNewNode }) => !barred && onNewNode.fits),
    rules,
  );
  const others = judged
    .filter((entry) => !ranked.includes(entry))
    .map(({ row, barred, onNewNode }): RankedGroup => {
      if (barred && row.room !== 'now' && row.fits !== false)
        return { ...row, fits: false, room: null, reasons: [barred] };
      if (row.room !== 'now') return row;
      return { ...row, reasons: [barred ?? `On a new node, ${onNewNode.reason}`] };
    });
  const order = ({ fits }: RankedGroup): number => [true, null, false].indexOf(fits);
  return [
    ...ranked.map(({ row }, place) => ({
      ...row,
      fits: true,
      rank: place + 1,
      reasons: [decidingReason(ranked, place, rules), ...row.reasons],
    })),
    ...others.sort((a, b) => order(a) - order(b)),
  ];
}
