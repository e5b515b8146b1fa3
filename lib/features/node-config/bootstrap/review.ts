/** Holds every plan against the bootstrap check, whether it comes from a form, the YAML editor or a file. */
import { dequal as equal } from 'dequal';
import { differenceWith } from 'es-toolkit';
import { fieldsAt, stringAt, valueAt, type Path } from '@/lib/base/path';
import { isCreatedBy } from '@/lib/base/stored';
import { findObject, isKind, KUBEADM_CONFIG_TEMPLATE, KUBEADM_CONTROL_PLANE } from '@/lib/capi/api';
import { bootstrapFaults, isSameFault } from '@/lib/capi/bootstrap/check';
import { within, type BootTarget, type Fault } from '@/lib/capi/bootstrap/fault';
import { kubeletConfigFaults } from '@/lib/capi/bootstrap/kubelet-settings';
import { bootTargetOf } from '@/lib/capi/bootstrap/target';
import { BOOTSTRAP_PATH, bootstrapRefOf, findGroup } from '@/lib/capi/group';
import type { Scope } from '@/lib/capi/settings/setting';
import { TEMPLATE_SPEC } from '@/lib/capi/settings/template';
import { groupsIn, type ClusterSnapshot } from '@/lib/capi/snapshot';
import { groupSubject } from '@/lib/features/groups/findings';
import { objectsAfter, type GroupEffect } from '@/lib/foresight/machines/machines';
import { KUBELET_CONFIG } from '@/lib/kube/machine-config-operator';
import type { GroupKind, KubeObject } from '@/lib/kube/object';
import { parseVersion } from '@/lib/kube/version';
import { blocker, inContext, warning, type Finding, type FormPlace } from '@/lib/plan/finding';
import { objectSubject, type Subject } from '@/lib/plan/subject';
import type { Write } from '@/lib/plan/write';

const WORKER = ['joinConfiguration'];
const CONTROL_PLANE = ['joinConfiguration', 'initConfiguration'];

/** The kinds that hold a kubeadm configuration, with its place and the phases that their machines use. */
const HOLDERS: [GroupKind, Path, string[]][] = [
  [KUBEADM_CONFIG_TEMPLATE, TEMPLATE_SPEC, WORKER],
  [{ ...KUBEADM_CONFIG_TEMPLATE, kind: 'KubeadmConfig' }, ['spec'], CONTROL_PLANE],
  [KUBEADM_CONTROL_PLANE, ['spec', 'kubeadmConfigSpec'], CONTROL_PLANE],
  [
    { ...KUBEADM_CONTROL_PLANE, kind: 'KubeadmControlPlaneTemplate' },
    [...TEMPLATE_SPEC, 'kubeadmConfigSpec'],
    CONTROL_PLANE,
  ],
];

const KUBELET_SETTINGS = ['spec', 'kubeletConfig'];

function faultsOf(object: KubeObject | undefined, target: BootTarget): Fault[] {
  if (object && isKind(object, KUBELET_CONFIG))
    return within(
      KUBELET_SETTINGS,
      kubeletConfigFaults(fieldsAt(object, KUBELET_SETTINGS) ?? {}, 'openshift'),
    );
  const [, path, phases] = HOLDERS.find(([kind]) => object && isKind(object, kind)) ?? [];
  return path && phases ? within(path, bootstrapFaults(valueAt(object, path), phases, target)) : [];
}

/** Of the faults that were there before, only those that stop a machine are worth repeating. */
function judge(
  faults: Fault[],
  earlier: Fault[],
  subject: Subject,
  placeOf: (path: Path) => FormPlace,
): Finding[] {
  const fresh = differenceWith(faults, earlier, isSameFault);
  return faults.flatMap((fault) => {
    const place = placeOf(fault.path);
    if (fresh.includes(fault))
      return (fault.fatal ? blocker : warning)(fault.kind, [subject], fault.params, place);
    const matters = fault.fatal || fault.kind === 'bootstrap/setting-unknown';
    return matters ? warning(fault.kind, [subject], { ...fault.params, isOld: true }, place) : [];
  });
}

/** Only an object that was given whole, as YAML, has a line to point at. */
function placeIn(write: Write | undefined, path: Path): FormPlace {
  const whole = write?.origins.find((origin) => origin.path.length === 0);
  return whole ? { field: whole.field, path } : {};
}

function holderOf({ group, objects }: Scope): KubeObject | undefined {
  return group.role === 'control-plane' ? group.object : findObject(objects, bootstrapRefOf(group));
}

/** A written object that no group uses yet, or that belongs to no group at all. */
function reviewObject(write: Write, object: KubeObject): Finding[] {
  const targetOf = (each: KubeObject | undefined): BootTarget => ({
    os: 'Linux',
    minorVersion: parseVersion(stringAt(each, ['spec', 'version']))?.minor,
  });
  const earlier = faultsOf(write.before, targetOf(write.before));
  return judge(faultsOf(object, targetOf(object)), earlier, objectSubject(object), (path) =>
    placeIn(write, path),
  );
}

interface ReviewInput {
  writes: Write[];
  snapshot?: ClusterSnapshot;
  effects: GroupEffect[];
  changeId: string;
}

/** The configurations that a group's new one descends from. A form copies that of a new group from another group. */
function forerunners(
  holder: KubeObject,
  old: Scope | undefined,
  others: Scope[],
  input: ReviewInput,
): KubeObject[] {
  const write = input.writes.find(({ after }) => after === holder);
  if (old) return [holderOf(old) ?? [], write?.before ?? []].flat();
  if (isCreatedBy(holder.metadata.annotations, input.changeId))
    return others.flatMap((each) => holderOf(each) ?? []);
  return write ? [write.before ?? []].flat() : [holder];
}

function reviewGroup(next: Scope, olds: Scope[], input: ReviewInput): Finding[] {
  const { group } = next;
  const holder = holderOf(next);
  const old = olds.find((each) => findGroup([each.group], group));
  const writeOf = (object: KubeObject | undefined): Write | undefined =>
    input.writes.find(({ after }) => after === object);
  const makesMachines = input.effects.some(
    (each) => each.group === group.name && each.added + each.replaced > 0,
  );
  const target = bootTargetOf(next);
  // An upgrade brings the faults of the new version. What is wrong for another system was in the template already.
  const oldTarget = { ...target, ...(old && { minorVersion: bootTargetOf(old).minorVersion }) };
  const isSame = old && equal(holderOf(old)?.spec, holder?.spec) && equal(bootTargetOf(old), target);
  if (!holder || (isSame && !makesMachines)) return [];

  const earlier = forerunners(holder, old, olds, input).flatMap((each) => faultsOf(each, oldTarget));
  const placeOf = (path: Path): FormPlace =>
    writeOf(holder) ? placeIn(writeOf(holder), path) : placeIn(writeOf(group.object), BOOTSTRAP_PATH);
  return judge(faultsOf(holder, target), earlier, groupSubject(group), placeOf).map((finding) =>
    inContext([group.name], finding),
  );
}

export function bootstrapFindings(input: ReviewInput): Finding[] {
  const { writes, snapshot } = input;
  const scopesIn = (objects: KubeObject[]): Scope[] =>
    snapshot ? groupsIn(snapshot.ref, objects).map((group) => ({ group, objects })) : [];
  const before = snapshot?.objects ?? [];
  const [olds, nexts] = [scopesIn(before), scopesIn(objectsAfter(before, writes))];
  const used = new Set(nexts.map(holderOf));
  return [
    ...nexts.flatMap((next) => reviewGroup(next, olds, input)),
    ...writes.flatMap((write) =>
      write.after && !used.has(write.after) ? reviewObject(write, write.after) : [],
    ),
  ];
}
