/** From the terms of both levels to those that a pod gets. */
import { uniq } from 'es-toolkit';
import type { StringMap } from '@/lib/kube/object';
import { termMatches, type LabelledNode, type NodeTerm, type Requirement } from '@/lib/kube/node-terms';
import type { TooManyPairings } from './kinds';
import { EVERY_NODE, hasExpressions, NO_RULE, type Affinity, type Rule, type Term } from './rule';

export const MAX_PAIRINGS = 256;

function requirementId({ key, operator, values = [], field }: Requirement): string {
  return JSON.stringify([field, key, operator, uniq(values).sort()]);
}

function termId(term: NodeTerm): string {
  return uniq(term.map(requirementId)).sort().join();
}

/** A term that holds where both do. */
export function both(first: NodeTerm, second: NodeTerm): NodeTerm {
  const present = new Set(first.map(requirementId));
  return [...first, ...second.filter((requirement) => !present.has(requirementId(requirement)))];
}

export function selectorTerm(selector: StringMap): NodeTerm {
  return Object.entries(selector).map(([key, value]) => ({ key, operator: 'In', values: [value] }));
}

/** Terms that hold where one of `terms` and all of `extra` do, as a nodeSelector beside an affinity does. */
export function narrowed(terms: Term[], extra: NodeTerm): Term[] {
  if (extra.length === 0) return terms;
  const filled = terms.filter(hasExpressions);
  return filled.length === 0 || terms.includes(EVERY_NODE)
    ? [extra]
    : filled.map((term) => both(term, extra));
}

/** What a workload takes from its namespace. */
export function inheritedBy(own: Rule, namespace: Rule): Rule {
  return own.replace ? NO_RULE : namespace;
}

function resolveRequired(outer: Term[], inner: Term[]): NodeTerm[] {
  if (outer.length === 0 || inner.length === 0) {
    const alone = [...outer, ...inner];
    return alone.includes(EVERY_NODE) ? [] : alone.filter((term) => term !== EVERY_NODE);
  }
  const [firsts, seconds] = [outer.filter(hasExpressions), inner.filter(hasExpressions)];
  if (firsts.length === 0 || seconds.length === 0) return [...firsts, ...seconds];
  return firsts.flatMap((first) => seconds.map((second) => both(first, second)));
}

export function resolve(namespace: Rule, own: Rule): Affinity {
  const inherited = inheritedBy(own, namespace);
  return {
    required: resolveRequired(inherited.required, own.required),
    preferred: [...inherited.preferred, ...own.preferred],
  };
}

/** Set when the two levels have too many required terms to be paired. */
export function tooManyPairings(namespace: Rule, own: Rule): TooManyPairings | undefined {
  const size = ({ required }: Rule): number => required.filter(hasExpressions).length;
  const [namespaceTerms, workloadTerms] = [size(inheritedBy(own, namespace)), size(own)];
  return namespaceTerms * workloadTerms > MAX_PAIRINGS ? { namespaceTerms, workloadTerms } : undefined;
}

export function allows(required: NodeTerm[], node: LabelledNode): boolean {
  return required.length === 0 || required.some((term) => termMatches(term, node));
}

/** Order means nothing to the scheduler, so a new order restarts nothing. Repeated preferences add up. */
export function sameAffinity(a: Affinity, b: Affinity): boolean {
  const id = ({ required, preferred }: Affinity): string =>
    JSON.stringify([
      uniq(required.map(termId)).sort(),
      preferred.map(({ weight, term }) => `${weight} ${termId(term)}`).sort(),
    ]);
  return id(a) === id(b);
}

/** Whether `affinity` has all that `namespace` would have put there, whatever else it has. */
export function carries(affinity: Affinity, namespace: Rule): boolean {
  const outer = namespace.required.filter(hasExpressions);
  const includes = (whole: NodeTerm, part: NodeTerm): boolean => termId(both(whole, part)) === termId(whole);
  return (
    (outer.length === 0 || affinity.required.some((term) => outer.some((part) => includes(term, part)))) &&
    namespace.preferred.every(({ term }) => affinity.preferred.some((other) => includes(other.term, term)))
  );
}
