// Converts objects by moving fields, so that each simulator is written once for both API versions.
import type { Codec } from '@/sandbox/kube/informer';
import { isObject, type JsonObject, valueAt } from '@/sandbox/kube/json';
import type { KubeObject } from '@/sandbox/kube/object';

export interface Context {
  namespace: string | undefined;
  apiVersionOf(kind: string): string | undefined;
}

/** `up` gives the v1beta2 form of a value, `down` the v1beta1 form. Undefined drops the field. */
export interface Translation {
  up(value: never): unknown;
  down(value: never, context: Context): unknown;
}

/** Both paths are dotted and lie below `scope`, in which `[]` stands for every item of a list. */
export interface FieldMove {
  scope: string;
  older: string;
  newer: string;
  translation?: Translation;
}

export const move = (older: string, newer: string, translation?: Translation): FieldMove => ({
  scope: '',
  older,
  newer,
  translation,
});

export const translate = (path: string, translation: Translation): FieldMove => move(path, path, translation);

export const within = (scope: string, moves: FieldMove[]): FieldMove[] =>
  moves.map((inner) => ({ ...inner, scope: inner.scope ? `${scope}.${inner.scope}` : scope }));

/** Moves are made in order on the way up, and undone in reverse on the way down. */
export function codecOf(moves: FieldMove[], apiVersionOf: Context['apiVersionOf']): Codec {
  return {
    read(served) {
      const object = structuredClone(served);
      for (const { scope, older, newer, translation } of moves) {
        for (const root of rootsOf(object, scope)) relocate(root, older, newer, translation?.up);
      }
      return object;
    },
    write(converted) {
      const object = structuredClone(converted);
      const context = { namespace: object.metadata.namespace, apiVersionOf };
      for (const { scope, older, newer, translation } of moves.toReversed()) {
        const down = translation && ((value: never): unknown => translation.down(value, context));
        for (const root of rootsOf(object, scope)) relocate(root, newer, older, down);
      }
      return object;
    },
  };
}

/** Where v1beta1 keeps the field that has this path in v1beta2. */
export function olderPath(moves: FieldMove[], path: string): string {
  return moves.reduceRight((current, { scope, older, newer }) => {
    const prefix = scope && `${scope.replaceAll('[]', '\\[[^\\]]*\\]')}\\.`;
    return current.replace(new RegExp(`^(${prefix})${newer}(?=$|[.[])`), `$1${older}`);
  }, path);
}

function rootsOf(object: KubeObject, scope: string): JsonObject[] {
  let roots: unknown[] = [object];
  for (const step of scope.split('.').filter(Boolean)) {
    roots = roots.flatMap((root) => valueAt(root, step.replace('[]', '')));
  }
  return roots.filter(isObject);
}

function relocate(root: JsonObject, from: string, to: string, convert?: (value: never) => unknown): void {
  const value = take(root, from.split('.'));
  if (value === undefined || value === null) return;
  const converted = convert ? convert(value as never) : value;
  if (converted !== undefined) put(root, to.split('.'), converted);
}

/** Removes a field, and the parents that this leaves empty. */
function take(parent: JsonObject, [key = '', ...rest]: string[]): unknown {
  const child = parent[key];
  const value = rest.length === 0 ? child : isObject(child) ? take(child, rest) : undefined;
  const emptied = value !== undefined && isObject(child) && Object.keys(child).length === 0;
  if (rest.length === 0 || emptied) Reflect.deleteProperty(parent, key);
  return value;
}

function put(parent: JsonObject, [key = '', ...rest]: string[], value: unknown): void {
  if (rest.length === 0) parent[key] = value;
  else put((parent[key] ??= {}) as JsonObject, rest, value);
}
