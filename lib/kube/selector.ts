import type { StringMap } from './object';
import { listAt, stringAt, stringMapAt } from './path';

/** Those of a label selector. A node selector also has Gt and Lt. */
export const OPERATORS = ['In', 'NotIn', 'Exists', 'DoesNotExist'];

export function takesValues(operator: string): boolean {
  return operator !== 'Exists' && operator !== 'DoesNotExist';
}

function expressionHolds(expression: unknown, labels: StringMap): boolean {
  const key = stringAt(expression, ['key']) ?? '';
  const present = Object.hasOwn(labels, key);
  const listed = present && listAt(expression, ['values']).includes(labels[key]);
  switch (stringAt(expression, ['operator'])) {
    case 'In':
      return listed;
    case 'NotIn':
      return !listed;
    case 'Exists':
      return present;
    case 'DoesNotExist':
      return !present;
    default:
      return false;
  }
}

/** A label selector: `{}` matches everything, and a missing one nothing. */
export function selectorMatches(selector: unknown, labels: StringMap): boolean {
  if (selector === undefined || selector === null) return false;
  return (
    Object.entries(stringMapAt(selector, ['matchLabels'])).every(([key, value]) => labels[key] === value) &&
    listAt(selector, ['matchExpressions']).every((expression) => expressionHolds(expression, labels))
  );
}
