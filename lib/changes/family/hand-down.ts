/** Carries a change to `default` on to the groups that inherit from it, in the same plan. */
import { infrastructureRefOf, isTopology } from '@/lib/capi/group';
import { readSettings } from '@/lib/capi/settings';
import type { Scope } from '@/lib/capi/settings/setting';
import type { GroupSettings } from '@/lib/capi/settings/values';
import { describeSettings } from '@/lib/changes/group/describe';
import { editGroup, isHomeOf, type PlanInput } from '@/lib/changes/group/edit';
import type { ConfigureGroup } from '@/lib/changes/group/schemas';
import { emptyPlan, orderedWrites, type Finding, type Plan, type Write } from '@/lib/changes/plan';
import { inherits } from '@/lib/family/inheritance';
import { differingParameters, takeParameters } from '@/lib/family/parameters';
import { heirsOf } from '@/lib/family/relatives';
import { Draft } from '@/lib/kube/draft';
import { nameList } from '@/lib/text';
import { parentIn } from './rules';

interface Bequest {
  change: ConfigureGroup;
  /** `default`, its settings once the change is made, and the draft that holds them. */
  scope: Scope;
  after: GroupSettings;
  draft: Draft;
}

function addFindings(plan: Plan, own: Plan, name: string): void {
  const named = ({ kind, message }: Finding): Finding => ({ kind, message: `${name}: ${message}` });
  const cure = (blocker: Finding): Finding => ({
    ...blocker,
    message: `${blocker.message} Or leave ${name} out.`,
  });
  plan.blockers.push(...own.blockers.map(named).map(cure));
  plan.warnings.push(...own.warnings.map(named));
  plan.notes.push(...own.notes.map(named));
}

/** Returns the heirs' writes, group by group. A topology's heirs are in the one Cluster, and so in `draft`. */
export function handDown(plan: Plan, { change, scope, after, draft }: Bequest, input: PlanInput): Write[] {
  // From the change rather than the cluster, so that a retry still reaches the heirs once default has it.
  const edited = differingParameters({ ...after, ...change.from }, { ...after, ...change.to });
  const leftOut = change.leaveOut ?? [];
  return heirsOf(scope).flatMap((heir) => {
    const { group } = heir;
    const parent = parentIn(heir, input.snapshot);
    const before = readSettings(heir);
    const keys = edited.filter((key) => parent && inherits(key, before, { ...parent, values: after }));
    const inherited = takeParameters(before, after, keys);
    const labels = describeSettings(before, inherited, infrastructureRefOf(group)).map(({ label }) => label);
    if (labels.length === 0) return [];

    const checked = !leftOut.includes(group.name);
    const leaveOut = checked ? [...leftOut, group.name] : leftOut.filter((name) => name !== group.name);
    const label = `Also change ${group.name}, which inherits ${nameList([...new Set(labels)])}`;
    plan.choices = [...(plan.choices ?? []), { label, checked, toggled: { ...change, leaveOut } }];
    if (!checked) {
      plan.notes.push({
        kind: 'left-out',
        message: `${group.name} stays as it is, and will show as drifted.`,
      });
      return [];
    }

    const own = emptyPlan('', '');
    const ownDraft = isTopology(group) && isTopology(scope.group) ? draft : new Draft(heir.objects);
    editGroup(own, { draft: ownDraft, id: group, before, after: inherited }, input);
    addFindings(plan, own, group.name);
    return ownDraft === draft ? [] : orderedWrites(ownDraft.revisions, isHomeOf(group));
  });
}
