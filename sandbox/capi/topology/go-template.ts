// As much of Go's templates as the sandbox's classes need. It is written apart from the console's evaluator, so that
// a test which compares the two can fail. Unlike Go, it makes no difference between integers and floats.
import semver from 'semver';
import { isObject, valueAt } from '@/sandbox/kube/json';

const isTrue = (value: unknown): boolean =>
  typeof value === 'object' && value !== null ? Object.keys(value).length > 0 : Boolean(value);
const whole = (value: unknown): number => Math.trunc(Number(value)) || 0;

const FUNCTIONS: Record<string, (...values: unknown[]) => unknown> = {
  index: (root, ...keys) => keys.reduce((value, key) => valueAt({ ...(value as object) }, String(key)), root),
  eq: (a, ...others) => others.includes(a),
  ne: (a, b) => a !== b,
  lt: (a, b) => Number(a) < Number(b),
  le: (a, b) => Number(a) <= Number(b),
  gt: (a, b) => Number(a) > Number(b),
  ge: (a, b) => Number(a) >= Number(b),
  and: (...values) => values.reduce((a, b) => (isTrue(a) ? b : a)),
  or: (...values) => values.reduce((a, b) => (isTrue(a) ? a : b)),
  not: (value) => !isTrue(value),
  default: (fallback, value) => (isTrue(value) ? value : fallback),
  int: whole,
  add: (...values) => values.map(whole).reduce((a, b) => a + b),
  sub: (a, b) => whole(a) - whole(b),
  mul: (...values) => values.map(whole).reduce((a, b) => a * b),
  div: (a, b) => whole(whole(a) / whole(b)),
  replace: (old, next, text) => String(text).replaceAll(String(old), String(next)),
  quote: (value) => JSON.stringify(String(value)),
  toJson: (value) => JSON.stringify(value ?? null),
  semverCompare: (range, version) => semver.satisfies(String(version), String(range).replaceAll(',', ' ')),
};

function operand(token: string, tokens: string[], data: unknown): unknown {
  if (token.startsWith('.')) return valueAt(data, token.slice(1));
  if (token !== '(') return JSON.parse(token);
  const value = pipeline(tokens, data);
  const fields = tokens.shift()?.slice(').'.length);
  return fields ? valueAt(value, fields) : value;
}

/** Takes its tokens from the front of the list, up to a closing parenthesis. */
function pipeline(tokens: string[], data: unknown, piped: unknown[] = []): unknown {
  const name = /^(?!true$|false$)[a-z]/.test(tokens[0] ?? '') ? tokens.shift() : undefined;
  const values: unknown[] = [];
  while (tokens[0] && !/^[|)]/.test(tokens[0])) values.push(operand(tokens.shift() ?? '', tokens, data));
  if (name && !Object.hasOwn(FUNCTIONS, name))
    throw new Error(`The sandbox does not simulate ${name} in templates.`);
  const value = name ? FUNCTIONS[name]?.(...values, ...piped) : values[0];
  return tokens[0] === '|' && tokens.shift() ? pipeline(tokens, data, [value]) : value;
}

export function renderTemplate(template: string, data: unknown): string {
  const trimmed = template.replace(/\s*\{\{- /g, '{{ ').replace(/ -\}\}\s*/g, ' }}');
  /** For each `if` that is open: whether this branch of it counts, and whether an earlier one did. */
  const branches: { isOn: boolean; isDone: boolean }[] = [];
  let output = '';
  for (const [index, piece] of trimmed.split(/\{\{(.*?)\}\}/s).entries()) {
    const isOn = (): boolean => branches.every((branch) => branch.isOn);
    const tokens =
      index % 2 === 0 ? undefined : [...(piece.match(/"(?:[^"\\]|\\.)*"|\)[.\w]*|[(|]|[^\s()|]+/g) ?? [])];
    const keyword = tokens?.[0];
    if (tokens && (keyword === 'if' || keyword === 'else')) {
      const isDone = keyword === 'else' && !!branches.pop()?.isDone;
      const condition = tokens.filter((token) => token !== 'if' && token !== 'else');
      const holds = !isDone && isOn() && (condition.length === 0 || isTrue(pipeline(condition, data)));
      branches.push({ isOn: holds, isDone: isDone || holds });
    } else if (keyword === 'end') branches.pop();
    else if (isOn()) {
      const value = tokens ? (pipeline(tokens, data) ?? '<no value>') : piece;
      if (isObject(value)) throw new Error('The sandbox prints an object only with toJson.');
      output += String(value);
    }
  }
  return output;
}
