import { blueprintOf, restoreTemplates, type Blueprint } from '@/lib/capi/blueprint';
import { capacitySchema, type Capacity } from '@/lib/capi/capacity';
import { isTopology, type Group } from '@/lib/capi/group';
import { readSettings } from '@/lib/capi/settings';
import type { Scope } from '@/lib/capi/settings/setting';
import { templateOf, whyMissing } from '@/lib/capi/settings/template';
import type { ClusterSnapshot } from '@/lib/capi/snapshot';
import { editGroup, isHomeOf } from '@/lib/features/groups/edit';
import { knownCapacity, keepCapacityTrue, needsCapacity, sizeFactsOf } from '@/lib/features/groups/from-zero';
import { groupSubject } from '@/lib/features/groups/findings';
import { blocker, inContext, isBlocker, warning, type Finding } from '@/lib/plan/finding';
import { isBlocked } from '@/lib/plan/plan';
import { action, propose, type Proposal } from '@/lib/plan/proposal';
import { subjectFor, type Subject } from '@/lib/plan/subject';
import { orderedWrites } from '@/lib/plan/write';
import { describeBlueprints, missingTemplates, versionContext } from './describe';
import type { PastRevision } from './record';
import { restoredVariables, withoutSecrets } from './secret-variables';
import { summariseTemplate } from '@/lib/providers';
import { draftEditor } from '@/lib/features/rollouts/action';

function restoreBlockers(
  subjects: Subject[],
  { number: revision, blueprint }: PastRevision,
  now: Blueprint,
  snapshot: ClusterSnapshot,
): Finding[] {
  const blockers = missingTemplates(blueprint, snapshot).map((ref) =>
    blocker('template-gone/revision', [subjectFor(ref.kind, ref)], {
      revision,
      cause: whyMissing(ref, snapshot),
    }),
  );
  if (blueprint.class !== now.class)
    blockers.push(
      blocker('other-class', subjects, {
        revision,
        recorded: blueprint.class ?? null,
        current: now.class ?? null,
      }),
    );
  return blockers;
}

function restoreWarnings(
  subjects: Subject[],
  { number: revision, fullyReady, blueprint }: PastRevision,
  version: string | null,
): Finding[] {
  const warnings: Finding[] = [];
  if (!fullyReady) warnings.push(warning('never-ready', subjects, { revision }));
  if (version !== blueprint.version)
    warnings.push(
      warning('version-stays', subjects, { revision, recorded: blueprint.version, current: version }),
    );
  if (blueprint.withheld) warnings.push(warning('withheld', subjects, { variables: blueprint.withheld }));
  return warnings;
}

/** A rollback has no form, so a refusal cannot point at a field. One about the version names the revision instead. */
function withoutForm({ field, path, ...finding }: Finding, context: string[]): Finding {
  return field === 'version' && isBlocker(finding) ? inContext(context, finding) : finding;
}

/** The size that the autoscaler was told then, else the one that the restored template states. */
function capacityOf({ capacity }: PastRevision, restored: Scope): Capacity | undefined {
  const template = isTopology(restored.group) ? undefined : templateOf(restored);
  return capacity ?? capacitySchema.safeParse(template && summariseTemplate(template)).data;
}

/** The snapshot has those of the revision's templates that still exist. */
export function planRollBack(group: Group, revision: PastRevision, snapshot: ClusterSnapshot): Proposal {
  const { number, blueprint } = revision;
  const subjects = [groupSubject(group)];
  const scope = { group, objects: snapshot.objects };
  const now = withoutSecrets(blueprintOf(scope));
  const proposal = propose(
    action('roll-back', subjects, { revision: number }),
    restoreBlockers(subjects, revision, now, snapshot),
  );
  const { plan, summary } = proposal;
  if (isBlocked(plan)) return proposal;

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
  summary.fields = describeBlueprints(group, snapshot, now, outcome);

  const size = sizeFactsOf(group, templateOf(scope));
  const resizes = needsCapacity(size, before, after);
  const capacity = knownCapacity(size, before, after) ?? capacityOf(revision, editor);
  if (resizes && !capacity) {
    plan.findings.push(blocker('size-unknown/revision', subjects, {}));
    return proposal;
  }

  if (revision.capacity) proposal.impact.statedSizes = new Map([[group.name, revision.capacity]]);
  // The templates are back, and the rest is an edit like any other, under the same rules.
  const edit = { draft: editor.draft, id: group, before: restored, after, capacity };
  editGroup(plan, edit, { snapshot, changeId: editor.changeId, clusterTraits: {} });
  if (resizes) keepCapacityTrue(editor, size, before, after, capacity);
  plan.findings = [
    ...plan.findings.map((finding) => withoutForm(finding, versionContext(number, version))),
    ...restoreWarnings(subjects, revision, version),
  ];
  if (!isBlocked(plan)) plan.writes = orderedWrites(editor.draft.revisions, isHomeOf(group));
  return proposal;
}
