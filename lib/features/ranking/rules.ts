/** The order among the groups that would take a pod. The first criterion that tells two groups apart decides. */
import { compareNames } from '@/lib/base/text';
import type { GroupProfile } from './standing';

export interface Contender extends GroupProfile {
  /** The sum of the weights of the pod's preferred terms that a new node meets. */
  preference?: number;
}

/** Higher wins, and a value that is left empty beats any. */
const SCORES = {
  'last-resort': ({ lastResort }) => Number(!lastResort),
  preference: ({ preference = 0 }) => preference,
  labels: ({ labels }) => labels,
  'max-nodes': ({ maxNodes }) => maxNodes,
  'spot-percent': ({ spotPercent }) => spotPercent,
  zones: ({ zones }) => zones,
  'instance-types': ({ instanceTypes }) => instanceTypes,
} satisfies Record<string, (contender: Contender) => number | undefined>;

export type Criterion = keyof typeof SCORES;

/** A score that is missing is unrestricted. */
export interface Difference {
  criterion: Criterion;
  own?: number;
  other?: number;
}

/** Why a group has its place. Without a `difference`, the names have decided. */
export type OrderReason =
  { kind: 'only-group' } | { kind: 'ahead' | 'behind'; of: string; difference?: Difference };

const LEAST_RESTRICTIVE: Criterion[] = ['max-nodes', 'spot-percent', 'zones', 'instance-types'];

/** The part of the order that holds for every pod. */
export const GENERAL_CRITERIA: Criterion[] = ['last-resort', ...LEAST_RESTRICTIVE];

export function criteriaFor({ unconstrained }: { unconstrained: boolean }): Criterion[] {
  const labels: Criterion[] = unconstrained ? ['labels'] : [];
  return ['last-resort', 'preference', ...labels, ...LEAST_RESTRICTIVE];
}

function firstDifference(criteria: Criterion[], a: Contender, b: Contender): Difference | undefined {
  const criterion = criteria.find((each) => SCORES[each](a) !== SCORES[each](b));
  return criterion && { criterion, own: SCORES[criterion](a), other: SCORES[criterion](b) };
}

export function inOrder<Item extends Contender>(contenders: Item[], criteria: Criterion[]): Item[] {
  return contenders.toSorted((a, b) => {
    const difference = firstDifference(criteria, a, b);
    if (!difference) return compareNames(a.group.name, b.group.name);
    return (difference.own ?? Infinity) > (difference.other ?? Infinity) ? -1 : 1;
  });
}

/** A group is compared with the next one, and the last with the one before it. */
export function decidingReason(ordered: Contender[], place: number, criteria: Criterion[]): OrderReason {
  const [own, next] = [ordered[place], ordered[place + 1]];
  const other = next ?? ordered[place - 1];
  if (!own || !other) return { kind: 'only-group' };
  return {
    kind: next ? 'ahead' : 'behind',
    of: other.group.name,
    difference: firstDifference(criteria, own, other),
  };
}
