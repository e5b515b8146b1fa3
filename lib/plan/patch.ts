import type { KubeObject } from '@/lib/kube/object';
import { jsonPatch, mergePatch, type PatchOperation } from '@/lib/kube/patch';
import type { Fields } from '@/lib/base/path';
import type { Write } from './write';

export type Patch = { type: 'merge'; body: Fields } | { type: 'json'; body: PatchOperation[] };

/** A merge patch replaces a list whole, so an edit inside one of its items goes as a JSON patch. */
export function patchOf(before: KubeObject, after: KubeObject, origins: Write['origins']): Patch {
  const insideList = origins.some(({ path }) => path.some((key) => typeof key === 'number'));
  return insideList
    ? { type: 'json', body: jsonPatch(before, after) }
    : { type: 'merge', body: mergePatch(before, after) };
}
