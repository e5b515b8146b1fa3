/** What becomes of an object through an edit or a manifest. */
import { dequal as equal } from 'dequal';
import { differences, merge } from '@/lib/changes/merge';
import type { Conflict } from '@/lib/changes/plan';
import { withoutBookkeeping } from '@/lib/changes/render';
import { applyPatch, lastAppliedTo } from '@/lib/kube/kubectl-apply';
import type { KubeObject } from '@/lib/kube/object';
import { mergePatch, withMergePatch } from '@/lib/kube/patch';
import { formatPath, valueAt, withValue } from '@/lib/kube/path';
import { valueText } from './describe';

/** One object as it is, if it exists, and as it is to be. */
export interface Edit {
  before?: KubeObject;
  after: KubeObject;
}

/** Without all that the API server or a controller writes. */
function editable(object: KubeObject): KubeObject {
  return ['deletionTimestamp', 'deletionGracePeriodSeconds', 'selfLink'].reduce(
    (rest, field) => withValue(rest, ['metadata', field], undefined),
    withoutBookkeeping(object),
  );
}

/** Makes the edits between `opened` and `edited` to the object as it is now. */
export function mergeEdit(
  opened: KubeObject,
  edited: KubeObject,
  current: KubeObject,
): { after: KubeObject; conflicts: Conflict[] } {
  const theirs = editable(current);
  const { value, conflicts } = merge({ opened: editable(opened), mine: editable(edited), theirs });
  return {
    after: withMergePatch(current, mergePatch(theirs, value)),
    conflicts: conflicts.map((conflict) => ({
      label: formatPath(conflict.path),
      opened: valueText(conflict.opened),
      theirs: valueText(conflict.theirs),
      mine: valueText(conflict.mine),
    })),
  };
}

export function applyManifest(manifest: KubeObject, current: KubeObject | undefined): Edit {
  const last = current && lastAppliedTo(current);
  const { metadata, ...rest } = editable(manifest);
  // kubectl adds its own annotation to every manifest, so it never removes the annotations whole.
  const wanted = { ...rest, metadata: { ...metadata, annotations: metadata.annotations ?? {} } };
  const patch = applyPatch(last && editable(last as KubeObject), wanted);
  const after = withMergePatch(current, patch) as KubeObject;
  const bare = equal(after.metadata.annotations, {});
  return { before: current, after: bare ? withValue(after, ['metadata', 'annotations'], undefined) : after };
}

/**
 * Takes over what a dry run made of the edited fields, so that a default that comes straight back does not
 * count as a change. Defaults elsewhere stay unwritten.
 */
export function settle({ before, after }: Edit, answer: KubeObject): Edit {
  if (!before) return { after: editable(answer) };
  const undone = differences(before, after).filter(
    ({ path, after: value }) => !equal(valueAt(answer, path), value),
  );
  return {
    before,
    after: undone.reduce((object, { path }) => withValue(object, path, valueAt(answer, path)), after),
  };
}
