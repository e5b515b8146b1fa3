import { findGroup, infrastructureRefOf, type GroupId } from '@/lib/capi/group';
import { readSettings } from '@/lib/capi/settings';
import { SETTING_NAMES, type GroupSettings } from '@/lib/capi/settings/values';
import { groupsIn } from '@/lib/capi/snapshot';
import { handDown } from '@/lib/changes/family/hand-down';
import { parentIn, withFamilyRules } from '@/lib/changes/family/rules';
import { merge } from '@/lib/changes/merge';
import { emptyPlan, orderedWrites, refusedPlan, type Finding, type Plan } from '@/lib/changes/plan';
import { Draft } from '@/lib/kube/draft';
import { describeConflict, describeSettings } from './describe';
import { editGroup, isHomeOf, type PlanInput } from './edit';
import type { ConfigureGroup } from './schemas';

export function groupGone({ name }: GroupId): Finding {
  return { kind: 'gone', message: `The group ${name} does not exist any more, or is being deleted.` };
}

export function planConfigureGroup(change: ConfigureGroup, input: PlanInput): Plan {
  const { ref, objects } = input.snapshot;
  const title = `Change ${change.group.name}`;
  const group = findGroup(groupsIn(ref, objects), change.group);
  if (!group || group.object?.metadata.deletionTimestamp) return refusedPlan(title, groupGone(change.group));

  const scope = { group, objects };
  const before = readSettings(scope);
  const templateKind = infrastructureRefOf(group);
  const merged = SETTING_NAMES.filter((name) => change.to[name] !== undefined).map((name) => ({
    name,
    ...merge<unknown>({ opened: change.from[name], mine: change.to[name], theirs: before[name] }),
  }));
  const edited = Object.fromEntries(merged.map(({ name, value }) => [name, value])) as Partial<GroupSettings>;
  const after = withFamilyRules(before, { ...before, ...edited }, parentIn(scope, input.snapshot));

  const scales = after.replicas !== before.replicas;
  const plan = emptyPlan(
    title,
    scales ? `Scaling ${group.name} to ${after.replicas}` : `Applying the changes to ${group.name}`,
  );
  plan.fields = describeSettings(before, after, templateKind);
  plan.conflicts = merged.flatMap(({ name, conflicts }) =>
    conflicts.map((conflict) => describeConflict(name, conflict, templateKind)),
  );
  if (plan.conflicts.length > 0) {
    const from = Object.fromEntries(merged.map(({ name }) => [name, before[name]]));
    return { ...plan, override: { ...change, from, to: edited } };
  }

  const draft = new Draft(objects);
  editGroup(plan, { ...change, draft, id: group, before, after }, input);
  const heirs = plan.blockers.length === 0 ? handDown(plan, { change, scope, after, draft }, input) : [];
  if (plan.blockers.length === 0)
    plan.writes = [...orderedWrites(draft.revisions, isHomeOf(group)), ...heirs];
  if (group.role === 'control-plane' && (after.replicas ?? 0) < (before.replicas ?? 0))
    plan.confirmName = group.name;
  return plan;
}
