import { labelValueProblem } from './names';
import { labelOf, type StringMap } from './object';
import { listAt, numberAt, stringAt, valueAt } from '@/lib/base/path';

export interface Requirement {
  key: string;
  operator: string;
  values?: string[];
  /** From `matchFields`: it tests the node's name, not a label. */
  field?: true;
}

/** Everything in a term must hold. An empty term matches no node. */
export type NodeTerm = Requirement[];

export interface LabelledNode {
  name: string;
  labels: StringMap;
}

export function toRequirement(entry: unknown): Requirement {
  const values = listAt(entry, ['values']).map(String);
  return {
    key: stringAt(entry, ['key']) ?? '',
    operator: stringAt(entry, ['operator']) ?? '',
    ...(values.length > 0 && { values }),
  };
}

export function toNodeTerm(term: unknown): NodeTerm {
  return [
    ...listAt(term, ['matchExpressions']).map(toRequirement),
    ...listAt(term, ['matchFields']).map((entry): Requirement => ({ ...toRequirement(entry), field: true })),
  ];
}

/** The terms of a pod's required node affinity, of which one must match; `undefined` when it has none. */
export function requiredTermsOf(podSpec: unknown): NodeTerm[] | undefined {
  const required = valueAt(podSpec, [
    'affinity',
    'nodeAffinity',
    'requiredDuringSchedulingIgnoredDuringExecution',
  ]);
  return required ? listAt(required, ['nodeSelectorTerms']).map(toNodeTerm) : undefined;
}

export interface Preference {
  weight: number;
  term: NodeTerm;
}

/** Preferred node affinity, which only ranks the nodes that fit. */
export function preferencesOf(podSpec: unknown): Preference[] {
  return listAt(podSpec, ['affinity', 'nodeAffinity', 'preferredDuringSchedulingIgnoredDuringExecution']).map(
    (entry) => ({
      weight: numberAt(entry, ['weight']) ?? 0,
      term: toNodeTerm(valueAt(entry, ['preference'])),
    }),
  );
}

function toInt64(text: string | undefined): bigint | undefined {
  if (text === undefined || !/^[+-]?\d+$/.test(text)) return undefined;
  const number = BigInt(text);
  return BigInt.asIntN(64, number) === number ? number : undefined;
}

/** A requirement that the scheduler cannot parse holds for no node. */
export function requirementHolds(requirement: Requirement, node: LabelledNode): boolean {
  const { key, operator, values = [], field } = requirement;
  if (field) {
    const named = key === 'metadata.name' && values[0] === node.name;
    return values.length === 1 && (operator === 'In' ? named : operator === 'NotIn' && !named);
  }
  return labelsMeet(node.labels, requirement) && !values.some(labelValueProblem);
}

export function labelsMeet(labels: StringMap, { key, operator, values = [] }: Requirement): boolean {
  const label = labelOf(labels, key);
  switch (operator) {
    case 'In':
      return label !== undefined && values.includes(label);
    case 'NotIn':
      return values.length > 0 && (label === undefined || !values.includes(label));
    case 'Exists':
      return values.length === 0 && label !== undefined;
    case 'DoesNotExist':
      return values.length === 0 && label === undefined;
    case 'Gt':
    case 'Lt': {
      const [actual, bound] = [toInt64(label), toInt64(values[0])];
      if (values.length !== 1 || actual === undefined || bound === undefined) return false;
      return operator === 'Gt' ? actual > bound : actual < bound;
    }
    default:
      return false;
  }
}

export function termMatches(term: NodeTerm, node: LabelledNode): boolean {
  return term.length > 0 && term.every((requirement) => requirementHolds(requirement, node));
}

export function preferenceFor(preferences: readonly Preference[], node: LabelledNode): number {
  return preferences.reduce((sum, { weight, term }) => sum + (termMatches(term, node) ? weight : 0), 0);
}

/** As `kubectl get --selector` takes it: `zone in (a, b)`, `!gpu`, `cores > 4`. */
export function formatRequirement({ key, operator, values = [] }: Requirement): string {
  const list = values.join(', ');
  const texts: Record<string, string> = {
    In: values.length === 1 ? `${key}=${list}` : `${key} in (${list})`,
    NotIn: values.length === 1 ? `${key}!=${list}` : `${key} notin (${list})`,
    Exists: key,
    DoesNotExist: `!${key}`,
    Gt: `${key} > ${list}`,
    Lt: `${key} < ${list}`,
  };
  return texts[operator] ?? `${key} ${operator} (${list})`;
}
