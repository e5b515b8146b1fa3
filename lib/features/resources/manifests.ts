import { refOf, type KubeObject } from '@/lib/kube/object';
import { stringAt, valueAt, type Path } from '@/lib/base/path';
import {
  isTooLarge,
  parseLocalYamlFile,
  TOO_LARGE,
  type YamlDocument,
  type YamlProblem,
} from '@/lib/base/yaml';
import { describeProblem, shapeProblem } from './document';

export interface Manifest {
  object: KubeObject;
  lineOf(path: Path): number;
}

/** A List stands for its items, as does a bare array, and an empty document for nothing. */
function unpack({ value, lineOf }: YamlDocument): YamlDocument[] {
  if (value === undefined || value === null) return [];
  const base = stringAt(value, ['kind'])?.endsWith('List') ? ['items'] : [];
  const items = valueAt(value, base);
  if (!Array.isArray(items)) return [{ value, lineOf }];
  return items.flatMap((item: unknown, index) =>
    unpack({ value: item, lineOf: (path) => lineOf([...base, index, ...path]) }),
  );
}

/** The objects in a file that is meant for `kubectl apply`. */
export function readManifests(text: string): { manifests: Manifest[] } | { problem: YamlProblem } {
  const parsed = parseLocalYamlFile(text);
  if ('problem' in parsed) return parsed;
  const manifests: Manifest[] = [];
  for (const { value, lineOf } of parsed.documents.flatMap(unpack)) {
    const problem = shapeProblem(value);
    if (problem) return { problem: { line: lineOf(problem.path), message: describeProblem(problem) } };
    if (isTooLarge(JSON.stringify(value))) return { problem: { line: lineOf([]), message: TOO_LARGE } };
    manifests.push({ object: value as KubeObject, lineOf });
  }
  return { manifests };
}

/** The first manifest that names the same object as an earlier one. */
export function firstRepeated<Item extends Manifest>(manifests: Item[]): Item | undefined {
  const seen = new Set<string>();
  return manifests.find(({ object }) => {
    const { group, kind, namespace, name } = refOf(object);
    return seen.size === seen.add([group, kind, namespace, name].join('/')).size;
  });
}
