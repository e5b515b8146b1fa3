/** Terms in words, the same in the editor, the review and the terminal. */
import { formatRequirement, type NodeTerm, type Preference } from '@/lib/kube/node-terms';
import type { Toleration } from '@/lib/kube/tolerations';
import type { RolloutHold } from './progress';
import { EVERY_NODE, type Affinity, type Term } from './rule';

/** Completes "Its pods follow the new template …". */
export const WHEN_PODS_FOLLOW: Record<RolloutHold, string> = {
  'next-run': 'at its next run',
  resume: 'when it is resumed',
  'pod-deletion': 'as its pods are deleted',
  'scale-up': 'when it is scaled up',
};

export function formatTerm(term: Term): string {
  if (term === EVERY_NODE) return '(empty selector)';
  return term.map(formatRequirement).join(' and ') || '(empty list)';
}

export function formatRequired(terms: Term[]): string {
  const grouped = (term: Term): string =>
    terms.length > 1 && term !== EVERY_NODE && term.length > 1 ? `(${formatTerm(term)})` : formatTerm(term);
  return terms.map(grouped).join(' or ') || 'any node';
}

export function formatPreference({ weight, term }: Preference): string {
  return `${formatTerm(term)} (weight ${weight})`;
}

export function formatAffinity({
  required,
  preferred,
}: Pick<Affinity, 'preferred'> & { required: Term[] }): string {
  const preferences = preferred.map(formatPreference).join(', ');
  return formatRequired(required) + (preferences && `; prefers ${preferences}`);
}

export function formatToleration({ key, value, effect, tolerationSeconds }: Toleration): string {
  const limit = tolerationSeconds === undefined ? '' : ` for ${tolerationSeconds} s`;
  return `${key ?? 'every taint'}${value ? `=${value}` : ''}${effect ? `:${effect}` : ''}${limit}`;
}

export function formatSelector(term: NodeTerm): string {
  return term.map(formatRequirement).join(', ') || 'none';
}

/** What a stored term without an expression does. `paired` is whether both levels have required terms. */
export function emptyTermEffect(term: Term, paired: boolean): string {
  if (paired) return 'Both levels have required terms, so it is dropped before pairing.';
  return term === EVERY_NODE
    ? 'Its empty selector allows every node.'
    : 'Its empty list of expressions allows no node.';
}
