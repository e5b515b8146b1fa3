/** The writes that the planners of nodes share. */
import type { Path } from '@/lib/base/path';
import { Draft } from '@/lib/kube/draft';
import { DRAIN } from '@/lib/kube/drain-record';
import type { KubeObject } from '@/lib/kube/object';
import type { Write } from '@/lib/plan/write';

/** A path and its new value. `undefined` removes it. */
export type PathEdit = [path: Path, value: unknown];

export const UNSCHEDULABLE: Path = ['spec', 'unschedulable'];

export function annotationPath(key: string): Path {
  return ['metadata', 'annotations', key];
}

/** A record that an uncordon with kubectl left behind would count again once the node is cordoned. */
export const FORGET_DRAIN: PathEdit = [annotationPath(DRAIN.key), undefined];

/** A write that can be undone, or none when the object is already as the edits would make it. */
export function patchWrites(
  on: Write['on'],
  object: KubeObject,
  edits: PathEdit[],
  more?: Partial<Write>,
): Write[] {
  const draft = new Draft([object]);
  for (const [path, value] of edits) draft.set(object, path, value, 'nodes');
  return draft.revisions.map((revision) => ({ ...revision, on, commits: false, ...more }));
}

export function deleteWrite(on: Write['on'], object: KubeObject): Write {
  return { before: object, origins: [], on, commits: true };
}
