/** Which terms keep a pod out, and the level that each came from. */
import type { Demands } from '@/lib/kube/demands';
import type { LabelledNode, NodeTerm } from '@/lib/kube/node-terms';
import { formatTerm } from './describe';
import { ownOf } from './place';
import { allows, resolve, sameAffinity, selectorTerm } from './resolve';
import { hasExpressions, NO_RULE, type Term } from './rule';
import { readable } from './stored';
import type { Workload } from './workload';

/** `pod`: terms that neither level has any more, or that something else added. */
export type TermOrigin = 'namespace' | 'workload' | 'nodeSelector' | 'pod';

export interface Blame {
  /** `alone`: no node matches the terms of one source. `together`: none matches all. `other`: some node does. */
  verdict: 'alone' | 'together' | 'other';
  terms: { source: TermOrigin; term: string }[];
  matching: number;
}

function sourcesOf(
  workload: Workload,
  { terms = [], nodeSelector = {} }: Demands,
): [TermOrigin, NodeTerm[]][] {
  const inherited = readable(workload.record)?.inherited ?? NO_RULE;
  const own = ownOf(workload).scheduling;
  const { required } = resolve(inherited, own);
  const paired = inherited.required.length > 0 && own.required.length > 0;
  const effective = (given: Term[]): NodeTerm[] =>
    paired ? given.filter(hasExpressions) : resolve(NO_RULE, { ...NO_RULE, required: given }).required;
  const levels: [TermOrigin, NodeTerm[]][] = sameAffinity(
    { required, preferred: [] },
    { required: terms, preferred: [] },
  )
    ? [
        ['namespace', effective(inherited.required)],
        ['workload', effective(own.required)],
      ]
    : [['pod', terms]];
  return [...levels, ['nodeSelector', [selectorTerm(nodeSelector)].filter(hasExpressions)]];
}

export function blameFor(workload: Workload, demands: Demands, nodes: LabelledNode[]): Blame {
  const sources = sourcesOf(workload, demands);
  const matching = nodes.filter((node) => sources.every(([, terms]) => allows(terms, node))).length;
  const barring = sources.filter(([, terms]) => !nodes.some((node) => allows(terms, node)));
  return {
    verdict: matching > 0 ? 'other' : barring.length > 0 ? 'alone' : 'together',
    terms: (barring.length > 0 ? barring : sources).flatMap(([source, terms]) =>
      terms.map((term) => ({ source, term: formatTerm(term) })),
    ),
    matching,
  };
}
