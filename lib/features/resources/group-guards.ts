/** Puts what a YAML edit does to each group through the rules of the form. */
import { dequal as equal } from 'dequal';
import { compact } from 'es-toolkit';
import { findObject } from '@/lib/capi/api';
import { annotatedCapacity } from '@/lib/capi/capacity';
import { bootstrapRefOf, infrastructureRefOf, isTopology, type Group } from '@/lib/capi/group';
import { SETTINGS } from '@/lib/capi/settings';
import type { Scope } from '@/lib/capi/settings/setting';
import { templateOf } from '@/lib/capi/settings/template';
import type { ClusterSnapshot } from '@/lib/capi/snapshot';
import { addConsequences, type ClusterTraits } from '@/lib/features/groups/consequences';
import { describeSetting, SETTING_LABELS } from '@/lib/features/groups/describe';
import { checkMachines, traitsOf } from '@/lib/features/groups/edit';
import { groupSubject, obstacleBlocker } from '@/lib/features/groups/findings';
import { knownCapacity, needsCapacity, sizeFactsOf } from '@/lib/features/groups/from-zero';
import { changedSettings, checkEdit } from '@/lib/features/groups/rules';
import { consent, typedNameConsent } from '@/lib/plan/consent';
import { blocker, inContext, warning, type Finding } from '@/lib/plan/finding';
import { emptyPlan, isBlocked, type Plan } from '@/lib/plan/plan';
import type { FieldChange, Proposal } from '@/lib/plan/proposal';
import { subjectFor } from '@/lib/plan/subject';
import { sameObject } from '@/lib/kube/object';
import { formatPath } from '@/lib/base/path';
import { referencesOf, settingsOf, type GroupPair } from './group-pairs';

function checkReferences(plan: Plan, old: Scope | undefined, next: Scope, snapshot: ClusterSnapshot): void {
  const known = old ? referencesOf(old) : [];
  for (const ref of referencesOf(next)) {
    if (findObject(next.objects, ref) || known.some((other) => sameObject(other, ref))) continue;
    const [subjects, denial] = [[subjectFor(ref.kind, ref)], snapshot.unreadable[ref.kind]];
    plan.findings.push(
      denial
        ? warning('unread-template', subjects, { denial })
        : blocker('missing-template/reference', subjects, {}),
    );
  }
}

/** The form asks for a tick, and keeps the capacity annotations true by itself. Here both are the writer's job. */
function checkAutoscaling(plan: Plan, old: Scope | undefined, next: Scope): void {
  const { before, after } = settingsOf(old, next);
  const min = after.autoscaling?.min ?? Infinity;
  const subjects = [groupSubject(next.group)];
  if (min < 2 && min !== before.autoscaling?.min)
    plan.findings.push(warning('fewer-than-two', subjects, { min }));
  const facts = sizeFactsOf((old ?? next).group, templateOf(old ?? next));
  if (!needsCapacity(facts, before, after)) return;
  const [actual, stated] = [knownCapacity(facts, before, after), annotatedCapacity(next.group)];
  const differs =
    actual && stated && (actual.cpus !== stated.cpus || actual.memoryBytes !== stated.memoryBytes);
  if (differs) plan.findings.push(warning('capacity/stale-annotations', subjects, {}));
  if (!stated && !templateOf(next)?.status)
    plan.findings.push(warning('capacity/missing-annotations', subjects, {}));
}

function checkGroup(
  old: Scope | undefined,
  next: Scope,
  snapshot: ClusterSnapshot,
  clusterTraits: ClusterTraits,
): Plan {
  const plan = emptyPlan();
  checkReferences(plan, old, next, snapshot);
  if (isBlocked(plan)) return plan;

  const edit = { ...settingsOf(old, next), ...traitsOf(next.group) };
  const { before, after } = edit;
  const changed = changedSettings(before, after);
  const subjects = [groupSubject(next.group)];
  const obstacle = old && changed.includes('replicas') && SETTINGS.replicas.unsupported(next, snapshot);
  if (obstacle) plan.findings.push(obstacleBlocker(next.group, obstacle, 'replicas'));
  // The bootstrap check judges the kubelet's labels, and gives their line.
  const flaws = checkEdit({ ...edit, allowFewerThanTwo: true }, subjects);
  plan.findings.push(...flaws.filter(({ field }) => field !== 'nodeLabels'));
  checkMachines(plan, next, snapshot, edit, changed);
  if (isBlocked(plan)) return plan;

  checkAutoscaling(plan, old, next);
  // A bootstrap template that is edited in place starts no rollout, whatever the form's notes say of one.
  const editedInPlace =
    old &&
    equal(bootstrapRefOf(old.group), bootstrapRefOf(next.group)) &&
    old.group.object === next.group.object &&
    !isTopology(next.group);
  const { joinTaints, nodeLabels, nodeAnnotations } = before;
  const reaching = editedInPlace ? { ...after, joinTaints, nodeLabels, nodeAnnotations } : after;
  addConsequences(plan, { ...next, ...clusterTraits, ...edit, after: reaching, machines: snapshot.machines });
  if (edit.controlPlane && (after.replicas ?? 0) < (before.replicas ?? 0))
    plan.consents.push(typedNameConsent(groupSubject(next.group)));
  return plan;
}

/** The edited objects show only that a reference changes, so these rows say how the two machine templates differ. */
function templateRows(old: Scope | undefined, next: Scope): FieldChange[] {
  const { before, after } = settingsOf(old, next);
  if (!old || !templateOf(old) || !templateOf(next) || equal(before.template, after.template)) return [];
  return describeSetting('template', before, after, infrastructureRefOf(next.group)).map((row) => ({
    ...row,
    label: `${next.group.name}, ${row.label}`,
  }));
}

/** The form shows a finding at its field. Here the finding has to name the group and the setting. */
function outsideForm(group: Group, { field, path = [], ...finding }: Finding): Finding {
  const label = Object.entries(SETTING_LABELS).find(([name]) => name === field)?.[1];
  return inContext(compact([group.name, label, field === 'template' && formatPath(path)]), finding);
}

export function guardGroups(
  { plan, summary }: Pick<Proposal, 'plan' | 'summary'>,
  pairs: GroupPair[],
  snapshot: ClusterSnapshot,
  clusterTraits: ClusterTraits,
): void {
  for (const { old, next } of pairs) {
    if (old && !next) {
      plan.findings.push(warning('deletes-group', [groupSubject(old.group)], {}));
      plan.consents.push(typedNameConsent(groupSubject(old.group)));
    }
    if (!next) continue;
    const own = checkGroup(old, next, snapshot, clusterTraits);
    plan.findings.push(...own.findings.map((finding) => outsideForm(next.group, finding)));
    plan.consents.push(...own.consents);
    if (!isBlocked(own)) summary.fields.push(...templateRows(old, next));
  }
  const small = plan.findings
    .filter(({ kind }) => kind === 'fewer-than-two')
    .flatMap(({ subjects }) => subjects);
  if (small.length > 0) plan.consents.push(consent('fewer-than-two', small, {}));
}
