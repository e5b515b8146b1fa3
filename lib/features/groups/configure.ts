import { findGroup, infrastructureRefOf } from '@/lib/capi/group';
import { readSettings } from '@/lib/capi/settings';
import { SETTING_NAMES, type GroupSettings } from '@/lib/capi/settings/values';
import { groupsIn } from '@/lib/capi/snapshot';
import { handDown } from './family/hand-down';
import { parentIn, withFamilyRules } from './family/rules';
import { merge } from '@/lib/plan/merge';
import { typedNameConsent } from '@/lib/plan/consent';
import { isBlocked } from '@/lib/plan/plan';
import { action, propose, type Proposal } from '@/lib/plan/proposal';
import { orderedWrites } from '@/lib/plan/write';
import { Draft } from '@/lib/kube/draft';
import { describeConflict, describeSettings } from './describe';
import { editGroup, isHomeOf, type PlanInput } from './edit';
import type { ConfigureGroup } from './schemas';
import { groupGone, groupSubject } from './findings';

export function planConfigureGroup(
  change: ConfigureGroup,
  input: PlanInput,
  askedAs: 'configure-group' | 'sync-group' = 'configure-group',
): Proposal<ConfigureGroup> {
  const { ref, objects } = input.snapshot;
  const group = findGroup(groupsIn(ref, objects), change.group);
  if (!group || group.object?.metadata.deletionTimestamp)
    return propose(action(askedAs, [groupSubject(change.group)], {}), [groupGone(change.group)]);

  const scope = { group, objects };
  const before = readSettings(scope);
  const templateKind = infrastructureRefOf(group);
  const merged = SETTING_NAMES.filter((name) => change.to[name] !== undefined).map((name) => ({
    name,
    ...merge<unknown>({ opened: change.from[name], mine: change.to[name], theirs: before[name] }),
  }));
  const edited = Object.fromEntries(merged.map(({ name, value }) => [name, value])) as Partial<GroupSettings>;
  const after = withFamilyRules(before, { ...before, ...edited }, parentIn(scope, input.snapshot));

  const scaling = after.replicas === before.replicas ? {} : { replicas: after.replicas };
  const proposal = propose<ConfigureGroup>(action(askedAs, [groupSubject(group)], scaling));
  const { plan, summary, alternatives } = proposal;
  summary.fields = describeSettings(before, after, templateKind);
  plan.conflicts = merged.flatMap(({ name, conflicts }) =>
    conflicts.map((conflict) => describeConflict(name, conflict, templateKind)),
  );
  if (plan.conflicts.length > 0) {
    const from = Object.fromEntries(merged.map(({ name }) => [name, before[name]]));
    alternatives.override = { ...change, from, to: edited };
    return proposal;
  }

  if (change.capacity) proposal.impact.statedSizes = new Map([[group.name, change.capacity]]);
  const draft = new Draft(objects);
  editGroup(plan, { ...change, draft, id: group, before, after }, input);
  const handedDown = isBlocked(plan)
    ? []
    : handDown(proposal, { change, edit: change, scope, after, draft }, input);
  if (!isBlocked(plan)) plan.writes = [...orderedWrites(draft.revisions, isHomeOf(group)), ...handedDown];
  if (group.role === 'control-plane' && (after.replicas ?? 0) < (before.replicas ?? 0))
    plan.consents.push(typedNameConsent(groupSubject(group)));
  return proposal;
}
