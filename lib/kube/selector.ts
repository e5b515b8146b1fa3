import { formatRequirement, labelsMeet, toRequirement, type Requirement } from './node-terms';
import type { StringMap } from './object';
import { listAt, stringMapAt } from '@/lib/base/path';

/** Those of a label selector. A node selector also has Gt and Lt. */
export const OPERATORS = ['In', 'NotIn', 'Exists', 'DoesNotExist'];

export function takesValues(operator: string): boolean {
  return operator !== 'Exists' && operator !== 'DoesNotExist';
}

/** A label selector that has been read. All of it must hold, so an empty one matches everything. */
export type Selector = Requirement[];

/** A missing selector stays missing. */
export function toSelector(selector: unknown): Selector | undefined {
  if (selector === undefined || selector === null) return undefined;
  const pairs = Object.entries(stringMapAt(selector, ['matchLabels']));
  return [
    ...pairs.map(([key, value]) => ({ key, operator: 'In', values: [value] })),
    ...listAt(selector, ['matchExpressions']).map(toRequirement),
  ];
}

/** A missing selector matches nothing. */
export function selects(selector: Selector | undefined, labels: StringMap): boolean {
  return !!selector && selector.every((requirement) => labelsMeet(labels, requirement));
}

/** For a label selector as an object holds it: `{}` matches everything, and a missing one nothing. */
export function selectorMatches(selector: unknown, labels: StringMap): boolean {
  return selects(toSelector(selector), labels);
}

export function formatSelector(selector: Selector): string {
  return selector.map(formatRequirement).join(', ');
}
