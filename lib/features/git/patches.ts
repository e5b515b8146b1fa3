/** Kustomize's patches. It knows no schema for a custom resource, so it replaces lists whole. */
import { attempt, omit } from 'es-toolkit';
import jsonPatch, { type Operation } from 'fast-json-patch';
import { RE2JS } from 're2js';
import { fromPointer, isFields, stringAt, valueAt, type Fields, type Path } from '@/lib/base/path';
import { refOf, splitApiVersion, type KubeObject } from '@/lib/kube/object';
import { withMergePatch } from '@/lib/kube/patch';
import { selects } from '@/lib/kube/selector';
import { selectorSchema } from '@/lib/kube/selector-text';
import type { FileDocument } from './documents';

export interface Patch {
  /** A list is a JSON patch. */
  value: unknown;
  /** The file or the object that it stands in. */
  place: string;
  /** Missing where it cannot be edited. */
  document?: FileDocument;
  /** The folders and the file through which the build reaches it. */
  trail: string[];
  /** Whether it changes several objects. */
  isWide: boolean;
}

export function isTargetOf(target: Fields, object: KubeObject): boolean {
  const ref = refOf(object);
  const fits = (['group', 'version', 'kind', 'name', 'namespace'] as const).every((field) => {
    const pattern = stringAt(target, [field]);
    return !pattern || attempt(() => RE2JS.matches(pattern, ref[field] ?? ''))[1];
  });
  const { labels = {}, annotations = {} } = object.metadata;
  const selected = (field: string, map: typeof labels | null): boolean =>
    selects(selectorSchema.safeParse(stringAt(target, [field]) ?? '').data, map ?? {});
  return fits && selected('labelSelector', labels) && selected('annotationSelector', annotations);
}

/** A patch without a target is for the object that it names, in the namespace that this has now or had at first. */
export function isNamedBy(patch: unknown, object: KubeObject, original: KubeObject): boolean {
  const namespace = stringAt(patch, ['metadata', 'namespace']);
  return (
    stringAt(patch, ['kind']) === object.kind &&
    splitApiVersion(stringAt(patch, ['apiVersion']) ?? '').group === refOf(object).group &&
    [object, original].some(
      ({ metadata }) =>
        metadata.name === stringAt(patch, ['metadata', 'name']) &&
        (!namespace || namespace === (metadata.namespace ?? 'default')),
    )
  );
}

/** `undefined` if the patch cannot be applied, or has a directive that is not modelled. */
export function patched(object: KubeObject, patch: unknown): KubeObject | undefined {
  if (Array.isArray(patch))
    return (
      attempt(
        () => jsonPatch.applyPatch(object, structuredClone(patch) as Operation[], true, false).newDocument,
      )[1] ?? undefined
    );
  if (
    !isFields(patch) ||
    /"\$(patch|retainKeys|setElementOrder|deleteFromPrimitiveList)/.test(JSON.stringify(patch))
  )
    return undefined;
  const metadata = omit(isFields(patch.metadata) ? patch.metadata : {}, ['name', 'namespace']);
  return withMergePatch(object, { ...omit(patch, ['apiVersion', 'kind']), metadata });
}

export const isInList = (path: Path): boolean => path.some((key) => typeof key === 'number');

/** Where in the patch the value of a field stands, if the patch decides that field. */
export function placeIn({ value }: Patch, path: Path): Path | undefined {
  if (!Array.isArray(value)) {
    const list = path.findIndex((key) => typeof key === 'number');
    return valueAt(value, list < 0 ? path : path.slice(0, list)) === undefined ? undefined : path;
  }
  const pointers = value.map((operation) => fromPointer(stringAt(operation, ['path']) ?? ''));
  const index = pointers.findLastIndex(
    (keys, each) =>
      stringAt(value[each], ['op']) !== 'test' && keys.every((key, depth) => key === String(path[depth])),
  );
  return index < 0 ? undefined : [index, 'value', ...path.slice(pointers[index]?.length)];
}
