/** What YAML can do that no form offers, judged object by object. */
import { dequal as equal } from 'dequal';
import {
  CLUSTER,
  CLUSTER_CLASS,
  CONTROL_PLANE_GROUP,
  CORE_GROUP,
  INFRASTRUCTURE_GROUP,
  isKind,
  isTopologyOwned,
  KUBEADM_CONTROL_PLANE,
  MACHINE,
  MACHINE_DEPLOYMENT,
  MACHINE_POOL,
  MACHINE_SET,
} from '@/lib/capi/api';
import { isClusterApi } from '@/lib/capi/ownership';
import { TEMPLATE_SPEC } from '@/lib/capi/settings/template';
import { usersOf, type Referrer } from '@/lib/capi/template-use';
import { differences } from '@/lib/changes/merge';
import type { Plan } from '@/lib/changes/plan';
import { controllerOf, refOf, type KubeObject } from '@/lib/kube/object';
import { stringAt, valueAt, type Path } from '@/lib/kube/path';
import { nameList } from '@/lib/text';
import { fieldOf, nameOf } from './describe';
import type { Edit } from './revise';

const REMEDIATE = ['metadata', 'annotations', `${CORE_GROUP}/remediate-machine`];
const ACCEPT_RISK = 'I have read the warnings, and accept what this edit may cost.';

interface Subject extends Edit {
  plan: Plan;
  referrers: Referrer[];
  /** The first changed place at or below `path`. */
  changeAt(...path: Path): Path | undefined;
  block(kind: string, path: Path, message: string): void;
  warn(kind: string, path: Path, message: string): void;
  /** Warns, and asks for a tick. */
  alarm(kind: string, path: Path, message: string): void;
}

/** The object that makes this one, and that keeps its spec in line. */
function makerOf(object: KubeObject): string | undefined {
  const owner = controllerOf(object);
  const isMade =
    isKind(object, MACHINE) || (isKind(object, MACHINE_SET) && owner?.kind === MACHINE_DEPLOYMENT.kind);
  if (isMade && owner)
    return `${owner.kind} ${owner.name} makes it, and would undo or replace it. Change the group.`;
  // A Cluster with a topology carries the label too.
  return isTopologyOwned(object) && !isKind(object, CLUSTER)
    ? "The ClusterClass generates it, and would undo this. Change the Cluster's spec.topology, or the class."
    : undefined;
}

function generated({ before, after, changeAt, block, warn }: Subject): boolean {
  const maker = before && makerOf(before);
  if (!maker) return false;
  const overwritten = (['labels', 'annotations'] as const).flatMap((map) =>
    Object.keys(before.metadata[map] ?? {})
      .filter((key) => before.metadata[map]?.[key] !== after.metadata[map]?.[key])
      .map((key) => ['metadata', map, key] as const),
  );
  const binding = overwritten.find(
    ([, map, key]) => map === 'labels' && /(^|^topology\.)cluster\.x-k8s\.io\//.test(key),
  );
  const refused = changeAt('spec') ?? binding;
  if (refused) block('generated', refused, maker);
  else if (overwritten[0])
    warn('generated', overwritten[0], `A controller maintains it, and may put ${overwritten[0][2]} back.`);
  return true;
}

function template({ before, after, referrers, changeAt, block, warn, alarm }: Subject): void {
  const path = before && after.kind.endsWith('Template') && changeAt(...TEMPLATE_SPEC);
  if (!path) return;
  const classes = usersOf(refOf(after), referrers).filter(({ kind }) => kind === CLUSTER_CLASS.kind);
  const cure = 'Create a copy under a new name and point the group at it, as Group Configuration does.';
  if (refOf(after).group.endsWith(INFRASTRUCTURE_GROUP) && after.kind.endsWith('MachineTemplate'))
    block(
      'template-in-place',
      path,
      `A machine template is immutable, and an edit would reach no node. ${cure}`,
    );
  else if (classes.length > 0) {
    const names = nameList(classes.map(({ name }) => name));
    alarm(
      'uncounted',
      path,
      `The ClusterClass ${names} uses it, so its clusters may replace machines. They are not counted here.`,
    );
  } else
    warn(
      'template-in-place',
      path,
      `An edit in place rolls nothing: only machines made later get it. ${cure}`,
    );
}

/** Kinds whose spec moves machines by rules that the Group model does not have. */
function uncounted({ before, after, changeAt, alarm }: Subject): void {
  const isForeignControlPlane =
    refOf(after).group === CONTROL_PLANE_GROUP &&
    !isKind(after, KUBEADM_CONTROL_PLANE) &&
    !after.kind.endsWith('Template');
  const shapesMachines = [MACHINE.kind, MACHINE_POOL.kind].includes(controllerOf(after)?.kind ?? '');
  const moves =
    isKind(after, MACHINE_SET) ||
    isKind(after, MACHINE) ||
    (before && (isKind(after, CLUSTER_CLASS) || isForeignControlPlane || shapesMachines));
  const path = moves && changeAt('spec');
  if (path) alarm('uncounted', path, 'This may add, remove or replace machines that are not counted here.');
}

export function marksForRepair({ before, after }: Edit): boolean {
  return (
    isKind(after, MACHINE) &&
    valueAt(before, REMEDIATE) === undefined &&
    valueAt(after, REMEDIATE) !== undefined
  );
}

function repair({ before, after, plan, alarm }: Subject): void {
  if (!marksForRepair({ before, after })) return;
  alarm(
    'uncounted',
    REMEDIATE,
    'This marks it for repair: a health check that watches it has it drained and replaced.',
  );
  const node = stringAt(before, ['status', 'nodeRef', 'name']);
  if (node) plan.disrupts = [...(plan.disrupts ?? []), { node, how: 'drain' }];
}

function lifecycle({ before, after, changeAt, alarm }: Subject): void {
  if (!before) return;
  const removed = (before.metadata.finalizers ?? []).filter(
    (name) => !after.metadata.finalizers?.includes(name),
  );
  if (removed.length > 0) {
    const message = `Without the finalizer ${nameList(removed)} it can go before its controller has cleaned up, and leave a VM or a volume behind.`;
    alarm('finalizer', ['metadata', 'finalizers'], message);
  }
  const owners = changeAt('metadata', 'ownerReferences');
  if (owners)
    alarm(
      'owners',
      owners,
      'Its owners change. It is deleted once none of them exists, and no longer goes with one that is removed.',
    );
}

export function guardObject(plan: Plan, { before, after }: Edit, referrers: Referrer[]): void {
  const addTo = (list: Plan['warnings']) => (kind: string, path: Path, message: string) =>
    void list.push({ kind, field: fieldOf(after), path, message: `${nameOf(after)}: ${message}` });
  const subject: Subject = {
    before,
    after,
    plan,
    referrers,
    changeAt(...path) {
      const [old, next] = [valueAt(before, path), valueAt(after, path)];
      return equal(old, next) ? undefined : differences(old, next, path)[0]?.path;
    },
    block: addTo(plan.blockers),
    warn: addTo(plan.warnings),
    alarm(...finding) {
      addTo(plan.warnings)(...finding);
      plan.tick = ACCEPT_RISK;
    },
  };
  lifecycle(subject);
  if (!isClusterApi(refOf(after))) return;
  repair(subject);
  if (generated(subject)) return;
  template(subject);
  uncounted(subject);
}
