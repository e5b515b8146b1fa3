/** Sprig's arithmetic, which turns its arguments into 64-bit integers. */
import { TemplateFailure, UnsupportedTemplate } from '@/lib/base/go-template/limits';
import type { Value } from '@/lib/base/go-template/values';
import { fixed, variadic, type Functions, type TemplateFunction } from './signature';

const wrapped = (value: bigint): bigint => BigInt.asIntN(64, value);

/** Text that is no number counts as 0. */
function toFloat(value: Value): number {
  if (typeof value !== 'string') return typeof value === 'object' ? 0 : Number(value ?? 0);
  if (/^[+-]?(0|[1-9]\d{0,14})(\.\d+)?$/.test(value)) return Number(value);
  // Go also reads octal, hexadecimal and more, in ways that differ between its releases.
  if (/^[+-]?([\d.][\d._eE+-]*|0[xob]\w+|inf|infinity|nan)$/i.test(value))
    throw new UnsupportedTemplate('a number in an unusual notation');
  return 0;
}

function toInteger(value: Value): bigint {
  if (typeof value === 'bigint') return value;
  const whole = Math.trunc(toFloat(value));
  if (!Number.isSafeInteger(whole)) throw new UnsupportedTemplate('a very large number');
  return BigInt(whole);
}

function folding(combine: (a: bigint, b: bigint) => bigint): TemplateFunction {
  return variadic(['any'], 'any', (first, rest) =>
    rest.map(toInteger).reduce((a, b) => wrapped(combine(a, b)), toInteger(first)),
  );
}

function binary(combine: (a: bigint, b: bigint) => bigint): TemplateFunction {
  return fixed(['any', 'any'], (a, b) => wrapped(combine(toInteger(a), toInteger(b))));
}

function divisor(value: bigint): bigint {
  if (value === 0n) throw new TemplateFailure('divides by zero');
  return value;
}

export const NUMBER_FUNCTIONS: Functions = {
  int: fixed(['any'], toInteger),
  int64: fixed(['any'], toInteger),
  float64: fixed(['any'], toFloat),
  atoi: fixed(['string'], (text) => (/^[+-]?\d+$/.test(text) ? toInteger(Number(text)) : 0n)),
  add: (values) => wrapped(values.map(toInteger).reduce((a, b) => a + b, 0n)),
  add1: fixed(['any'], (value) => wrapped(toInteger(value) + 1n)),
  sub: binary((a, b) => a - b),
  mul: folding((a, b) => a * b),
  div: binary((a, b) => a / divisor(b)),
  mod: binary((a, b) => a % divisor(b)),
  max: folding((a, b) => (a > b ? a : b)),
  min: folding((a, b) => (a < b ? a : b)),
  floor: fixed(['any'], (value) => Math.floor(toFloat(value))),
  ceil: fixed(['any'], (value) => Math.ceil(toFloat(value))),
  until: fixed(['int'], (count, budget) => {
    budget.spend(Math.abs(count));
    return Array.from({ length: Math.abs(count) }, (_, index) => BigInt(index * Math.sign(count)));
  }),
};
