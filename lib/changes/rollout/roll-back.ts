import { blueprintOf, restoreTemplates, type Blueprint } from '@/lib/capi/blueprint';
import { capacitySchema, type Capacity } from '@/lib/capi/capacity';
import { isTopology, type Group } from '@/lib/capi/group';
import { readSettings } from '@/lib/capi/settings';
import type { Scope } from '@/lib/capi/settings/setting';
import { templateOf, whyMissing } from '@/lib/capi/settings/template';
import type { ClusterSnapshot } from '@/lib/capi/snapshot';
import { editGroup, isHomeOf } from '@/lib/changes/group/edit';
import { knownCapacity, keepCapacityTrue, needsCapacity, sizeFactsOf } from '@/lib/changes/group/from-zero';
import { emptyPlan, orderedWrites, type Finding, type Plan } from '@/lib/changes/plan';
import { describeBlueprints, missingTemplates } from '@/lib/history/describe';
import type { PastRevision } from '@/lib/history/record';
import { restoredVariables, withoutSecrets } from '@/lib/history/withheld';
import { summariseTemplate } from '@/lib/providers';
import { nameList } from '@/lib/text';
import { draftEditor } from './action';

function blockersOf(
  { number, blueprint }: PastRevision,
  now: Blueprint,
  snapshot: ClusterSnapshot,
): Finding[] {
  const blockers = missingTemplates(blueprint, snapshot).map((ref) => ({
    kind: 'template-gone',
    message: `Revision ${number} cannot be restored without its template. ${whyMissing(ref, snapshot)}`,
  }));
  if (blueprint.class === now.class) return blockers;
  const [then, today] = [blueprint, now].map((each) => (each.class ? `the class ${each.class}` : 'no class'));
  const message = `Revision ${number} was built from ${then}, and the group now has ${today}. Change that in the Cluster first.`;
  return [...blockers, { kind: 'other-class', message }];
}

function addCaveats(
  plan: Plan,
  { number, fullyReady, blueprint }: PastRevision,
  version: string | null,
): void {
  if (!fullyReady)
    plan.warnings.push({
      kind: 'never-ready',
      message: `Revision ${number} was not fully Ready when it was replaced.`,
    });
  if (version !== blueprint.version) {
    plan.warnings.push({
      kind: 'version-stays',
      message: `Revision ${number} ran ${blueprint.version}, but a ClusterClass cluster has one version, so the group stays at ${version}. Check that its image suits that.`,
    });
  }
  if (blueprint.withheld) {
    plan.warnings.push({
      kind: 'withheld',
      message: `Not rolled back, since a variable that may hold a secret or a script is not recorded: ${nameList(blueprint.withheld)}.`,
    });
  }
}

/** The size that the autoscaler was told then, else the one that the restored template states. */
function capacityOf({ capacity }: PastRevision, restored: Scope): Capacity | undefined {
  const template = isTopology(restored.group) ? undefined : templateOf(restored);
  return capacity ?? capacitySchema.safeParse(template && summariseTemplate(template)).data;
}

const SIZE_UNKNOWN: Finding = {
  kind: 'size-unknown',
  message:
    'The autoscaler needs the size of a machine, and this revision does not say. Make the change in the tab InfraMachineTemplate, which asks for it.',
};

/** The snapshot has those of the revision's templates that still exist. */
export function planRollBack(group: Group, revision: PastRevision, snapshot: ClusterSnapshot): Plan {
  const { number, blueprint } = revision;
  const target = `${group.name} to revision ${number}`;
  const plan = emptyPlan(`Roll back ${target}`, `Rolling back ${target}`);
  const scope = { group, objects: snapshot.objects };
  const now = withoutSecrets(blueprintOf(scope));
  plan.blockers.push(...blockersOf(revision, now, snapshot));
  if (plan.blockers.length > 0) return plan;

  const editor = draftEditor(snapshot, group, plan);
  restoreTemplates(editor, blueprint);
  const [before, restored] = [readSettings(scope), readSettings(editor)];
  const version = group.home.layout === 'topologyWorker' ? before.version : blueprint.version;
  const { failureDomain } = blueprint;
  const after = {
    ...restored,
    version,
    failureDomain,
    variables: restoredVariables(blueprint, before.variables),
  };
  const outcome = withoutSecrets({ ...blueprint, version, variables: after.variables, withheld: undefined });
  plan.fields = describeBlueprints(group, snapshot, now, outcome);

  const size = sizeFactsOf(group, templateOf(scope));
  const resizes = needsCapacity(size, before, after);
  const capacity = knownCapacity(size, before, after) ?? capacityOf(revision, editor);
  if (resizes && !capacity) return { ...plan, blockers: [SIZE_UNKNOWN] };

  // The templates are back, and the rest is an edit like any other, under the same rules.
  const edit = { draft: editor.draft, id: group, before: restored, after, capacity };
  editGroup(plan, edit, { snapshot, changeId: editor.changeId, surroundings: {} });
  if (resizes) keepCapacityTrue(editor, size, before, after, capacity);
  plan.blockers = plan.blockers.map(({ kind, message, field }) => ({
    kind,
    message: field === 'version' ? `Revision ${number} ran ${version}. ${message}` : message,
  }));
  addCaveats(plan, revision, version);
  if (plan.blockers.length === 0) plan.writes = orderedWrites(editor.draft.revisions, isHomeOf(group));
  return plan;
}
