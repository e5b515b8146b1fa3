/** What YAML can do that no form offers, judged object by object. */
import { dequal as equal } from 'dequal';
import { difference } from 'es-toolkit';
import {
  ANNOTATION,
  CLUSTER,
  CLUSTER_CLASS,
  INFRASTRUCTURE_GROUP,
  isKind,
  isTopologyOwned,
  KUBEADM_CONTROL_PLANE,
  MACHINE,
  MACHINE_DEPLOYMENT,
  MACHINE_POOL,
  MACHINE_SET,
} from '@/lib/capi/api';
import { withoutKnownFields } from '@/lib/capi/control-plane/contract';
import { isClusterApi } from '@/lib/capi/ownership';
import { TEMPLATE_SPEC } from '@/lib/capi/settings/template';
import { usersOf, type Referrer } from '@/lib/capi/template-use';
import { differences } from '@/lib/base/differences';
import { consent } from '@/lib/plan/consent';
import { blocker, note, warning, type Finding, type FormPlace } from '@/lib/plan/finding';
import type { Proposal } from '@/lib/plan/proposal';
import { objectSubject } from '@/lib/plan/subject';
import { controllerOf, refOf, type KubeObject } from '@/lib/kube/object';
import { valueAt, type Path } from '@/lib/base/path';
import { fieldOf } from './describe';
import type { Edit } from './revise';

const REMEDIATE = ['metadata', 'annotations', ANNOTATION.remediateMachine];

/** Edits that may move machines in ways that the review cannot count. */
const UNCOUNTED = ['uncounted/machines', 'uncounted/repair'] as const;

/** The losses that an edit can cause. Each has a warning, and a consent of the same kind. */
const LOSSES = [...UNCOUNTED, 'finalizer', 'owners'] as const;

/** The first changed place at or below `path`. */
function changeAt({ before, after }: Edit, path: Path): Path | undefined {
  const [old, next] = [valueAt(before, path), valueAt(after, path)];
  return equal(old, next) ? undefined : differences(old, next, path)[0]?.path;
}

function placeIn(object: KubeObject, path: Path): FormPlace {
  return { field: fieldOf(object), path };
}

/** The controller that makes this object, and that keeps its spec in line. */
function makerOf(object: KubeObject): { kind: string; name: string } | undefined {
  const owner = controllerOf(object);
  const isMade =
    isKind(object, MACHINE) || (isKind(object, MACHINE_SET) && owner?.kind === MACHINE_DEPLOYMENT.kind);
  return isMade && owner ? { kind: owner.kind, name: owner.name } : undefined;
}

function isGenerated(object: KubeObject): boolean {
  // A Cluster with a topology carries the label too.
  return !!makerOf(object) || (isTopologyOwned(object) && !isKind(object, CLUSTER));
}

function checkGenerated(before: KubeObject, after: KubeObject): Finding[] {
  const subjects = [objectSubject(after)];
  const overwritten = (['labels', 'annotations'] as const).flatMap((map) =>
    Object.keys(before.metadata[map] ?? {})
      .filter((key) => before.metadata[map]?.[key] !== after.metadata[map]?.[key])
      .map((key) => ['metadata', map, key] as const),
  );
  const binding = overwritten.find(
    ([, map, key]) => map === 'labels' && /(^|^topology\.)cluster\.x-k8s\.io\//.test(key),
  );
  const refused = changeAt({ before, after }, ['spec']) ?? binding;
  if (!refused)
    return overwritten
      .slice(0, 1)
      .map((path) => warning('generated/metadata', subjects, { key: path[2] }, placeIn(after, path)));
  const owner = makerOf(before);
  const place = placeIn(after, refused);
  return [
    owner
      ? blocker('generated/by-controller', subjects, { owner }, place)
      : blocker('generated/by-class', subjects, {}, place),
  ];
}

function checkTemplate(edit: Edit, referrers: Referrer[]): Finding[] {
  const { before, after } = edit;
  const path = before && after.kind.endsWith('Template') && changeAt(edit, TEMPLATE_SPEC);
  if (!path) return [];
  const [subjects, place] = [[objectSubject(after)], placeIn(after, path)];
  if (refOf(after).group.endsWith(INFRASTRUCTURE_GROUP) && after.kind.endsWith('MachineTemplate'))
    return [blocker('template-in-place/immutable', subjects, {}, place)];
  return usersOf(refOf(after), referrers).some(({ kind }) => kind === CLUSTER_CLASS.kind)
    ? [note('template-in-place/of-class', subjects, {}, place)]
    : [warning('template-in-place/no-rollout', subjects, {}, place)];
}

/** Kinds whose spec moves machines by rules that the Group model does not have. */
function checkUncounted(edit: Edit): Finding[] {
  const { before, after } = edit;
  const isForeignControlPlane = after.kind.endsWith('ControlPlane') && !isKind(after, KUBEADM_CONTROL_PLANE);
  const shapesMachines = [MACHINE.kind, MACHINE_POOL.kind].includes(controllerOf(after)?.kind ?? '');
  const moves =
    isKind(after, MACHINE_SET) ||
    isKind(after, MACHINE) ||
    (before && (isForeignControlPlane || shapesMachines));
  const unknown =
    isForeignControlPlane && before
      ? { before: withoutKnownFields(before), after: withoutKnownFields(after) }
      : edit;
  const path = moves && changeAt(unknown, ['spec']);
  return path ? [warning('uncounted/machines', [objectSubject(after)], {}, placeIn(after, path))] : [];
}

export function marksForRepair({ before, after }: Edit): boolean {
  return (
    isKind(after, MACHINE) &&
    valueAt(before, REMEDIATE) === undefined &&
    valueAt(after, REMEDIATE) !== undefined
  );
}

function checkClusterApiObject(edit: Edit, referrers: Referrer[]): Finding[] {
  const { before, after } = edit;
  const repair = marksForRepair(edit)
    ? [warning('uncounted/repair', [objectSubject(after)], {}, placeIn(after, REMEDIATE))]
    : [];
  return before && isGenerated(before)
    ? [...repair, ...checkGenerated(before, after)]
    : [...repair, ...checkTemplate(edit, referrers), ...checkUncounted(edit)];
}

function checkLifecycle(edit: Edit): Finding[] {
  const { before, after } = edit;
  if (!before) return [];
  const subjects = [objectSubject(after)];
  const finalizers = difference(before.metadata.finalizers ?? [], after.metadata.finalizers ?? []);
  const owners = changeAt(edit, ['metadata', 'ownerReferences']);
  return [
    ...(finalizers.length > 0
      ? [warning('finalizer', subjects, { finalizers }, placeIn(after, ['metadata', 'finalizers']))]
      : []),
    ...(owners ? [warning('owners', subjects, {}, placeIn(after, owners))] : []),
  ];
}

export function guardObject(
  { plan, impact }: Pick<Proposal, 'plan' | 'impact'>,
  edit: Edit,
  referrers: Referrer[],
): void {
  const findings = [
    ...checkLifecycle(edit),
    ...(isClusterApi(refOf(edit.after)) ? checkClusterApiObject(edit, referrers) : []),
  ];
  plan.findings.push(...findings);
  for (const { kind, subjects } of findings) {
    const loss = LOSSES.find((each) => each === kind);
    if (loss) plan.consents.push(consent(loss, subjects, {}));
    if (UNCOUNTED.some((each) => each === kind)) impact.uncounted = true;
  }
}
