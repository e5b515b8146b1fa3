/** What follows from an edit, beyond machines coming and going. */
import { dequal as equal } from 'dequal';
import { partition, uniq } from 'es-toolkit';
import { MACHINE } from '@/lib/capi/api';
import { isHosted } from '@/lib/capi/control-plane/contract';
import { groupsOf, isTopology, standingMachines } from '@/lib/capi/group';
import { healthChecksOf, sharedWith } from '@/lib/capi/health-check';
import type { Machine } from '@/lib/capi/machine';
import { propagates } from '@/lib/capi/settings/node-metadata';
import type { Scope } from '@/lib/capi/settings/setting';
import type { GroupSettings, GroupTaint } from '@/lib/capi/settings/values';
import { taintId } from '@/lib/kube/taints';
import { note, warning, type Finding } from '@/lib/plan/finding';
import type { Plan } from '@/lib/plan/plan';
import { subjectFor, type Subject } from '@/lib/plan/subject';
import { outsideRange, roundsToZero } from './advice';
import { groupSubject } from './findings';
import type { TaintOutcome } from './kinds';

/** What only a look beyond the cluster's own objects can tell. `undefined` is "could not find out". */
export interface ClusterTraits {
  autoscalerRuns?: boolean;
  /** Whether this is the management cluster itself. */
  managesItself?: boolean;
}

interface EditedGroup extends Scope, ClusterTraits {
  before: GroupSettings;
  after: GroupSettings;
  machines: Machine[];
  hostsEtcd: boolean;
}

function* scaling(
  { group, before, after, autoscalerRuns }: EditedGroup,
  subjects: Subject[],
): Iterable<Finding> {
  if (after.replicas === 0 && before.replicas && !after.autoscaling)
    yield warning('scale-to-zero', subjects, {});
  // The autoscaler may have moved the count since the form showed it.
  if (
    before.autoscaling &&
    !after.autoscaling &&
    after.replicas !== null &&
    after.replicas === before.replicas
  )
    yield note('count-kept', subjects, { replicas: after.replicas });
  if (!after.autoscaling || equal(before.autoscaling, after.autoscaling)) return;
  const outside = outsideRange(before.replicas, after.autoscaling, isTopology(group));
  if (outside && group.object?.metadata.uid) yield warning('outside-range', subjects, outside);
  if (autoscalerRuns === false) yield warning('no-autoscaler/range', subjects, {});
}

function* controlPlane(
  { group, before, after, hostsEtcd, managesItself }: EditedGroup,
  subjects: Subject[],
): Iterable<Finding> {
  const members = after.replicas;
  if (isHosted(group) && (members !== before.replicas || after.version !== before.version))
    yield note('hosted-control-plane', subjects, {});
  if (group.role !== 'control-plane' || members === null || members === before.replicas) return;
  if (members > (before.replicas ?? 0)) {
    if (hostsEtcd) yield (members > 3 ? warning : note)('quorum/members', subjects, { members });
    return;
  }
  if (managesItself !== false)
    yield warning(managesItself ? 'shrink-management/certain' : 'shrink-management/possible', subjects, {});
  yield warning('shrink-control-plane', subjects, hostsEtcd ? { etcdMembers: members } : {});
}

function* nodeMetadata({ before, after }: EditedGroup, subjects: Subject[]): Iterable<Finding> {
  if (!equal(before.roles, after.roles)) yield note('roles-in-place', subjects, {});
  for (const [field, map] of [
    ['nodeLabels', 'labels'],
    ['nodeAnnotations', 'annotations'],
  ] as const) {
    const changed = Object.keys({ ...before[field], ...after[field] }).filter(
      (key) => before[field][key] !== after[field][key],
    );
    const [inPlace, atJoin] = partition(changed, (key) => propagates(map, key));
    if (inPlace.length > 0) yield note('in-place/metadata', subjects, { map, keys: inPlace });
    if (atJoin.length > 0) yield note('at-join', subjects, { map, keys: atJoin });
  }
}

function taintOutcome(old: GroupTaint | undefined, next: GroupTaint | undefined): TaintOutcome {
  if (next?.propagation === 'Always') return old?.propagation === 'OnInitialization' ? 'now-kept' : 'added';
  if (next) return old?.propagation === 'Always' ? 'no-longer-kept' : 'new-nodes-only';
  return old?.propagation === 'Always' ? 'removed' : 'left-on-nodes';
}

function* taints({ before, after, machines }: EditedGroup, subjects: Subject[]): Iterable<Finding> {
  const nodes = machines.filter(({ nodeName }) => nodeName).length;
  if (!equal(before.joinTaints, after.joinTaints)) yield note('taints-at-join', subjects, { nodes });
  for (const id of uniq([...before.taints, ...after.taints].map(taintId))) {
    const [old, next] = [before.taints, after.taints].map((list) =>
      list.find((taint) => taintId(taint) === id),
    );
    const taint = next ?? old;
    if (!taint || equal(old, next)) continue;
    if (old && next?.propagation === 'OnInitialization' && (old.value ?? '') !== (next.value ?? ''))
      yield warning('taint/old-value-stays', subjects, { taint, earlier: old, nodes });
    else yield note('taint/group', subjects, { taint, outcome: taintOutcome(old, next), nodes });
    if (next?.effect === 'NoExecute' && next.propagation === 'Always')
      yield warning('no-execute/group', subjects, { taint });
  }
}

function* sharedChecks(edit: EditedGroup): Iterable<Finding> {
  const { group, objects, before, after } = edit;
  for (const object of healthChecksOf(edit)) {
    const check = object.metadata.name;
    const [old, next] = [before, after].map(({ healthChecks: checks }) =>
      checks.find(({ name }) => name === check),
    );
    const names = sharedWith(object, edit);
    if (names.length === 0 || equal(old, next)) continue;
    const others = groupsOf(group.cluster, objects)
      .filter(({ name }) => names.includes(name))
      .map(groupSubject);
    yield next
      ? warning('shared-check/changed', others, { check })
      : warning('shared-check/left', others, { check, group: group.name });
  }
}

function* healthChecks(edit: EditedGroup, subjects: Subject[]): Iterable<Finding> {
  const { group, before, after, machines } = edit;
  if (equal(before.healthChecks, after.healthChecks)) return;
  yield* sharedChecks(edit);
  for (const check of after.healthChecks) {
    const limit = roundsToZero(check, after.replicas ?? 0);
    if (limit) yield warning('rounds-to-zero', subjects, limit);
    if (check.conditions.length === 0 && !before.healthChecks.some((old) => equal(old, check)))
      yield warning('no-repair/no-conditions', subjects, {
        check: check.name,
        watchesStartup: check.startupTimeout !== 0,
      });
  }
  const { namespace } = group.cluster.metadata;
  const isJudged = ({ nodeName }: Machine): boolean =>
    after.healthChecks.some((check) => (nodeName ? check.conditions.length > 0 : check.startupTimeout !== 0));
  // Foresight knows what becomes of those that have failed a check already.
  const unready = machines
    .filter((machine) => !machine.ready && !machine.failedHealthCheck && isJudged(machine))
    .map(({ name }) => subjectFor(MACHINE.kind, { name, namespace }));
  if (after.healthChecks.length === 0) yield warning('no-repair', subjects, {});
  else if (unready.length > 0) yield warning('may-repair', unready, {});
}

export function addConsequences(plan: Plan, edit: EditedGroup): void {
  const machines = standingMachines(edit.group, edit.machines);
  // A group without machines has no nodes to which anything could happen.
  const parts = [scaling, controlPlane, ...(machines.length > 0 ? [nodeMetadata, taints] : []), healthChecks];
  for (const part of parts) plan.findings.push(...part({ ...edit, machines }, [groupSubject(edit.group)]));
}
