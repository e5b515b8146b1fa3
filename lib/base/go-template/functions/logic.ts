/** Comparisons, and choices between values. */
import { TemplateFailure, UnsupportedTemplate } from '@/lib/base/go-template/limits';
import { isNil, isTrue, kindOf, type Value } from '@/lib/base/go-template/values';
import { fixed, variadic, type Functions } from './signature';

/** A variable's number is a float, so Go refuses `eq .count 3`. */
function checkComparable(a: Value, b: Value): void {
  if (kindOf(a) !== kindOf(b) || typeof a === 'object' || isNil(a))
    throw new TemplateFailure(`cannot compare ${kindOf(a)} with ${kindOf(b)}`);
}

function equal(a: Value, b: Value): boolean {
  if (isNil(a) || isNil(b)) return isNil(a) && isNil(b);
  checkComparable(a, b);
  return a === b;
}

function isLess(a: Value, b: Value): boolean {
  checkComparable(a, b);
  if (typeof a === 'boolean') throw new TemplateFailure('cannot order true and false');
  return (a as string | number | bigint) < (b as string | number | bigint);
}

function hasKind(kind: string, value: Value): boolean {
  if (typeof value === 'bigint' && kind.startsWith('int'))
    throw new UnsupportedTemplate('the kind of an integer');
  return kindOf(value) === kind;
}

export const LOGIC_FUNCTIONS: Functions = {
  and: variadic(['any'], 'any', (first, rest) => rest.reduce((a, b) => (isTrue(a) ? b : a), first)),
  or: variadic(['any'], 'any', (first, rest) => rest.reduce((a, b) => (isTrue(a) ? a : b), first)),
  not: fixed(['any'], (value) => !isTrue(value)),
  eq: variadic(['any', 'any'], 'any', (a, b, rest) => [b, ...rest].some((other) => equal(a, other))),
  ne: fixed(['any', 'any'], (a, b) => !equal(a, b)),
  lt: fixed(['any', 'any'], (a, b) => isLess(a, b)),
  le: fixed(['any', 'any'], (a, b) => !isLess(b, a)),
  gt: fixed(['any', 'any'], (a, b) => isLess(b, a)),
  ge: fixed(['any', 'any'], (a, b) => !isLess(a, b)),
  default: variadic(['any'], 'any', (fallback, [given]) => (isTrue(given) ? given : fallback)),
  empty: fixed(['any'], (value) => !isTrue(value)),
  coalesce: (values) => values.find(isTrue),
  all: (values) => values.every(isTrue),
  any: (values) => values.some(isTrue),
  ternary: fixed(['any', 'any', 'bool'], (yes, no, condition) => (condition ? yes : no)),
  kindIs: fixed(['string', 'any'], hasKind),
  fail: fixed(['string'], (message) => {
    throw new TemplateFailure(`is called with "${message}"`);
  }),
};
