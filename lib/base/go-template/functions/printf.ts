/** Go's `fmt`, for the verbs that make sense in a manifest. */
import { UnsupportedTemplate } from '@/lib/base/go-template/limits';
import { format, isNil, kindOf, quote, type Value } from '@/lib/base/go-template/values';
import { variadic, type Functions } from './signature';

const VERB = /%([-0]?)([1-9]\d?)?(?:\.(\d\d?))?([^]?)/g;

function formatVerb(verb: string, precision: string | undefined, value: Value): string {
  if (verb === 'f' && typeof value === 'number') {
    const digits = Number(precision ?? 6);
    // Go rounds an exact half to the even digit, and JavaScript away from zero.
    const isHalf = (Math.abs(value) * 2 ** (digits + 1)) % 2 === 1;
    if (!isHalf && Math.abs(value) < 1e21) return value.toFixed(digits);
  }
  if (precision === undefined) {
    if (verb === 'v') return format(value);
    if (typeof value === 'string' && 'sq'.includes(verb)) return verb === 'q' ? quote(value) : value;
    if (typeof value === 'bigint' && 'dx'.includes(verb)) return value.toString(verb === 'x' ? 16 : 10);
    if (typeof value === 'boolean' && verb === 't') return String(value);
    // Go prints its complaint into the text, as for `%d` with a variable's number.
    if ('sdt'.includes(verb) && isNil(value)) return `%!${verb}(<nil>)`;
    if ('sdt'.includes(verb) && typeof value !== 'object' && typeof value !== 'bigint')
      return `%!${verb}(${kindOf(value)}=${format(value)})`;
  }
  throw new UnsupportedTemplate(`printf with %${verb} and a value of type ${kindOf(value)}`);
}

function printf(layout: string, values: Value[]): string {
  let used = 0;
  const text = layout.replace(VERB, (whole, flag: string, width = '0', precision?: string, verb?: string) => {
    if (whole === '%%') return '%';
    const item = formatVerb(verb || '%', precision, values[used++]);
    if (flag === '-') return item.padEnd(Number(width));
    const sign = flag === '0' && item.startsWith('-') ? '-' : '';
    return sign + item.slice(sign.length).padStart(Number(width) - sign.length, flag || ' ');
  });
  if (used !== values.length) throw new UnsupportedTemplate('printf with too many or too few arguments');
  return text;
}

/** A space goes between two values of which neither is text. */
function print(values: Value[]): string {
  const isSpaced = (index: number): boolean =>
    index > 0 && typeof values[index] !== 'string' && typeof values[index - 1] !== 'string';
  return values.map((value, index) => (isSpaced(index) ? ' ' : '') + format(value)).join('');
}

export const PRINT_FUNCTIONS: Functions = {
  printf: variadic(['string'], 'any', printf),
  print,
  println: (values) => `${values.map(format).join(' ')}\n`,
};
