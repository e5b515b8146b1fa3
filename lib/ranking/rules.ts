/** The order among the groups that would take a pod. The first rule that tells two groups apart decides. */
import { compareNames } from '@/lib/text';
import type { Standing } from './standing';

export interface Contender extends Standing {
  /** The sum of the weights of the pod's preferred terms that a new node meets. */
  preference?: number;
}

interface Rule {
  /** Higher wins, and a value that is left empty beats any. */
  score: (contender: Contender) => number | undefined;
  words: (own: string, other: string) => string;
  unit?: string;
}

const LAST_RESORT: Rule = {
  score: ({ lastResort }) => Number(!lastResort),
  words: () => 'default is the last resort',
};

const PREFERENCE: Rule = {
  score: ({ preference = 0 }) => preference,
  words: (own, other) => `the pod's preferred affinity weighs ${own} against ${other}`,
};

const LABELS: Rule = {
  score: ({ labels }) => labels,
  words: (own, other) => `node labels, ${own} against ${other}`,
};

const LEAST_RESTRICTIVE: Rule[] = [
  { score: ({ maxNodes }) => maxNodes, words: (own, other) => `maximum node count, ${own} against ${other}` },
  {
    score: ({ spotPercent }) => spotPercent,
    unit: '%',
    words: (own, other) => `share of spot machines, ${own} against ${other}`,
  },
  { score: ({ zones }) => zones, words: (own, other) => `zones, ${own} against ${other}` },
  {
    score: ({ instanceTypes }) => instanceTypes,
    words: (own, other) => `instance types, ${own} against ${other}`,
  },
];

/** The part of the order that holds for every pod. */
export const GENERAL_RULES = [LAST_RESORT, ...LEAST_RESTRICTIVE];

export function rulesFor({ unconstrained }: { unconstrained: boolean }): Rule[] {
  return [LAST_RESORT, PREFERENCE, ...(unconstrained ? [LABELS] : []), ...LEAST_RESTRICTIVE];
}

function decidingRule(rules: Rule[], a: Contender, b: Contender): Rule | undefined {
  return rules.find(({ score }) => score(a) !== score(b));
}

export function inOrder<Item extends Contender>(contenders: Item[], rules: Rule[]): Item[] {
  return contenders.toSorted((a, b) => {
    const rule = decidingRule(rules, a, b);
    if (!rule) return compareNames(a.group.name, b.group.name);
    return (rule.score(a) ?? Infinity) > (rule.score(b) ?? Infinity) ? -1 : 1;
  });
}

/** Why a group stands where it does: against the next one, and for the last against the one before it. */
export function decidingReason(ordered: Contender[], place: number, rules: Rule[]): string {
  const [own, next] = [ordered[place], ordered[place + 1]];
  const other = next ?? ordered[place - 1];
  if (!own || !other) return 'The only group whose new node would take it';
  const rule = decidingRule(rules, own, other);
  const text = (contender: Contender): string => {
    const score = rule?.score(contender);
    return score === undefined ? 'unrestricted' : `${score}${rule?.unit ?? ''}`;
  };
  const why = rule ? rule.words(text(own), text(other)) : 'equal but for the name';
  return `${next ? 'Ahead of' : 'Behind'} ${other.group.name}: ${why}`;
}
