/** What becomes of an object through an edit or a manifest. */
import { dequal as equal } from 'dequal';
import { clamp } from 'es-toolkit';
import { differences } from '@/lib/base/differences';
import { merge, type Merged } from '@/lib/plan/merge';
import { withoutBookkeeping } from '@/lib/plan/render';
import { applyPatch, lastAppliedTo } from '@/lib/kube/kubectl-apply';
import type { KubeObject } from '@/lib/kube/object';
import { mergePatch, withMergePatch } from '@/lib/kube/patch';
import { numberAt, valueAt, withValue } from '@/lib/base/path';
import { withDefaults, type Schema } from '@/lib/kube/schema';
import {
  ANNOTATION,
  isKind,
  KUBEADM_CONTROL_PLANE,
  MACHINE_DEPLOYMENT,
  MACHINE_POOL,
  MACHINE_SET,
} from '@/lib/capi/api';
import { DEFAULT_REPLICAS } from '@/lib/capi/settings/scaling';

const REPLICAS = ['spec', 'replicas'];
const COUNTED_KINDS = [MACHINE_DEPLOYMENT, MACHINE_SET, MACHINE_POOL, KUBEADM_CONTROL_PLANE];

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
): { after: KubeObject; conflicts: Merged<unknown>['conflicts'] } {
  const theirs = editable(current);
  const { value, conflicts } = merge({ opened: editable(opened), mine: editable(edited), theirs });
  return {
    after: withMergePatch(current, mergePatch(theirs, value)),
    conflicts,
  };
}

export function applyManifest(
  manifest: KubeObject,
  current: KubeObject | undefined,
  earlier?: KubeObject,
): Edit {
  const last = current && (earlier?.apiVersion === manifest.apiVersion ? earlier : lastAppliedTo(current));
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

/** The count that Cluster API's webhook gives a group that has lost its own. */
function defaultReplicas({ before, after }: Edit): number {
  const bounds = [ANNOTATION.autoscalerMin, ANNOTATION.autoscalerMax].map((key) =>
    Number(after.metadata.annotations?.[key]),
  );
  const [min = NaN, max = NaN] = bounds;
  return bounds.some(Number.isNaN) ? DEFAULT_REPLICAS : clamp(numberAt(before, REPLICAS) ?? min, min, max);
}

/** In place of a dry run: a field that the edit drops falls to its default, as far as that is known. */
export function settleBySchema(edit: Edit, schema: Schema | undefined): Edit {
  const defaulted = withDefaults(edit.after, schema) as KubeObject;
  const hasDefaultCount =
    COUNTED_KINDS.some((kind) => isKind(defaulted, kind)) && valueAt(defaulted, REPLICAS) === undefined;
  return settle(edit, hasDefaultCount ? withValue(defaulted, REPLICAS, defaultReplicas(edit)) : defaulted);
}
