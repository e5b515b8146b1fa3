/** What a document has to build to, for the cluster to get a write. */
import { dequal as equal } from 'dequal';
import { cloneDeepWith } from 'es-toolkit';
import { differences } from '@/lib/base/differences';
import { formatPath, valueAt, type Path } from '@/lib/base/path';
import { toV1beta1 } from '@/lib/capi/to-v1beta1';
import type { KubeObject } from '@/lib/kube/object';
import { schemaAt, type Schema } from '@/lib/kube/schema';
import { note, warning, type Finding } from '@/lib/plan/finding';
import { objectSubject } from '@/lib/plan/subject';
import type { Resource } from './build';
import { carryOver } from './carry-over';
import { obstacle } from './obstacle';

const LONGEST_VALUE = 200;

export interface Dialect {
  /** Whether Flux replaces `${variables}` in this object. */
  substitutes: boolean;
  /** Of the document's own API version, where that is served. */
  schema?: Schema;
}

export const variablesIn = (value: unknown): string[] =>
  JSON.stringify(value ?? null).match(/(?<!\$)\$\{[^}]*\}/g) ?? [];

/** So that a script's `${HOME}` reaches the machine as it was typed. */
export function escaped(object: KubeObject): KubeObject {
  return cloneDeepWith(object, (value: unknown) =>
    typeof value === 'string' ? value.replace(/\$(?=[${])/g, '$$$$') : undefined,
  );
}

/** Both states in the document's API version. */
function inVersionOf(
  { object, document }: Resource,
  before: KubeObject,
  after: KubeObject,
  schema?: Schema,
): [KubeObject, KubeObject] {
  const { apiVersion } = object;
  if (apiVersion === before.apiVersion) return [before, after];
  const [old, next] = [before, after].map(toV1beta1);
  const isKnown = old?.apiVersion === apiVersion;
  const pair: [KubeObject, KubeObject] = isKnown && next ? [old, next] : [before, after];
  const hasPlace = (path: Path, value: unknown): boolean => {
    if (path[0] === 'metadata') return true;
    if (isKnown) return !schema || !!schemaAt(schema, path);
    // A provider may have moved a field or changed its meaning, unless the document shows it where it is today.
    return value !== undefined && equal(valueAt(object, path), value);
  };
  const lost = differences(...pair).find(({ path, before: value }) => !hasPlace(path, value));
  if (lost)
    throw obstacle('git/older-api', before, {
      file: document.file,
      apiVersion,
      field: formatPath(lost.path),
    });
  return pair;
}

const shown = (value: unknown): string | undefined => JSON.stringify(value)?.slice(0, LONGEST_VALUE);

export function wantedOf(
  resource: Resource,
  before: KubeObject,
  after: KubeObject,
  { substitutes, schema }: Dialect,
): { wanted: KubeObject; findings: Finding[] } {
  const [old, next] = inVersionOf(resource, before, after, schema);
  const { value: wanted, drifts } = substitutes
    ? carryOver(escaped(old), escaped(next), resource.object)
    : carryOver(old, next, resource.object);
  const overwritten = differences(resource.object, wanted).filter(
    (each) => variablesIn(each.before).length > variablesIn(each.after).length,
  );
  const [variable] = substitutes
    ? [...overwritten, ...drifts.filter(({ inGit }) => variablesIn(inGit).length > 0)]
    : [];
  if (variable)
    throw obstacle('git/variable', before, {
      file: resource.document.file,
      field: formatPath(variable.path),
    });

  const subjects = [objectSubject(before)];
  const findings = drifts.map(({ path, inGit, inCluster, stays }) =>
    stays
      ? note('git/stays-in-cluster', subjects, { field: formatPath(path) })
      : warning('git/drift', subjects, {
          field: formatPath(path),
          inGit: shown(inGit),
          inCluster: shown(inCluster),
        }),
  );
  return { wanted, findings };
}
