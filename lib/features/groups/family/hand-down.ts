/** Carries a change to `default` on to the groups that inherit from it, in the same plan. */
import { uniq } from 'es-toolkit';
import { findGroup, infrastructureRefOf, isTopology, type Group } from '@/lib/capi/group';
import { readSettings } from '@/lib/capi/settings';
import type { Scope } from '@/lib/capi/settings/setting';
import { templateOf } from '@/lib/capi/settings/template';
import type { GroupSettings } from '@/lib/capi/settings/values';
import { describeSettings } from '@/lib/features/groups/describe';
import { editGroup, isHomeOf, type PlanInput } from '@/lib/features/groups/edit';
import { resizedMeasures, sizeFactsOf } from '@/lib/features/groups/from-zero';
import type { ConfigureGroup } from '@/lib/features/groups/schemas';
import { groupSubject } from '@/lib/features/groups/findings';
import { inContext, note } from '@/lib/plan/finding';
import { emptyPlan, isBlocked } from '@/lib/plan/plan';
import type { Proposal } from '@/lib/plan/proposal';
import { orderedWrites, type Write } from '@/lib/plan/write';
import { inherits } from './inheritance';
import { differingParameters, takeParameters } from './parameters';
import { heirsOf } from './relatives';
import { Draft } from '@/lib/kube/draft';
import { parentIn } from './rules';

interface DefaultGroupEdit<Change> {
  change: Change;
  /** What the change does to the settings, and the size that it states. */
  edit: Pick<ConfigureGroup, 'from' | 'to' | 'capacity'>;
  /** `default`, its settings once the change is made, and the draft that holds them. */
  scope: Scope;
  after: GroupSettings;
  draft: Draft;
  /** The groups that the change edits by itself. */
  except?: Group[];
}

/** Returns the heirs' writes, group by group. A topology's heirs are in the one Cluster, and so in `draft`. */
export function handDown<Change extends Pick<ConfigureGroup, 'leaveOut'>>(
  { plan, impact, alternatives }: Proposal<Change>,
  { change, edit, scope, after, draft, except = [] }: DefaultGroupEdit<Change>,
  input: PlanInput,
): Write[] {
  // From the change rather than the cluster, so that a retry still reaches the heirs once default has it.
  const edited = differingParameters({ ...after, ...edit.from }, { ...after, ...edit.to });
  const leftOut = change.leaveOut ?? [];
  // Each heir is planned on what the earlier writes leave, which is what a retry would find.
  let objects = draft.objects;
  const heirs = heirsOf(scope).filter(({ group }) => !findGroup(except, group));
  return heirs.flatMap((heir) => {
    const { group } = heir;
    const parent = parentIn(heir, input.snapshot);
    const before = readSettings(heir);
    const keys = edited.filter((key) => parent && inherits(key, before, { ...parent, values: after }));
    const inherited = takeParameters(before, after, keys);
    const labels = describeSettings(before, inherited, infrastructureRefOf(group)).map(({ label }) => label);
    if (labels.length === 0) return [];

    const checked = !leftOut.includes(group.name);
    const leaveOut = checked ? [...leftOut, group.name] : leftOut.filter((name) => name !== group.name);
    const subjects = [groupSubject(group)];
    alternatives.options.push({
      kind: 'hand-down',
      subjects,
      params: { fields: uniq(labels) },
      checked,
      toggled: { ...change, leaveOut },
    });
    if (!checked) {
      plan.findings.push(note('left-out', subjects, {}));
      return [];
    }

    // The size that was stated for `default` holds for an heir that is sized alike.
    const isAlike = resizedMeasures(sizeFactsOf(group, templateOf(heir)), after, inherited).length === 0;
    const capacity = isAlike ? edit.capacity : undefined;
    if (capacity) impact.statedSizes?.set(group.name, capacity);
    const own = emptyPlan();
    const ownDraft = isTopology(group) && isTopology(scope.group) ? draft : new Draft(objects);
    editGroup(own, { draft: ownDraft, id: group, before, after: inherited, capacity }, input);
    objects = ownDraft.objects;
    // The open form is that of `default`, so these belong to none of its fields.
    plan.findings.push(
      ...own.findings.map(({ field, path, ...finding }) => inContext([group.name], finding)),
    );
    if (isBlocked(own)) plan.findings.push(note('may-leave-out', subjects, {}));
    return ownDraft === draft ? [] : orderedWrites(ownDraft.revisions, isHomeOf(group));
  });
}
