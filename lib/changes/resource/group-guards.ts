/** Puts what a YAML edit does to each group through the rules of the form. */
import { dequal as equal } from 'dequal';
import { findObject } from '@/lib/capi/api';
import { annotatedCapacity } from '@/lib/capi/capacity';
import { bootstrapRefOf, infrastructureRefOf, isTopology, type Group } from '@/lib/capi/group';
import { SETTINGS } from '@/lib/capi/settings';
import type { Scope } from '@/lib/capi/settings/setting';
import { templateOf, whyMissing } from '@/lib/capi/settings/template';
import type { ClusterSnapshot } from '@/lib/capi/snapshot';
import { addConsequences, type Surroundings } from '@/lib/changes/group/consequences';
import { describeSetting, SETTING_LABELS } from '@/lib/changes/group/describe';
import { checkMachines, traitsOf } from '@/lib/changes/group/edit';
import { knownCapacity, needsCapacity, sizeFactsOf } from '@/lib/changes/group/from-zero';
import { changedSettings, checkEdit } from '@/lib/changes/group/rules';
import { emptyPlan, type Finding, type Plan } from '@/lib/changes/plan';
import { sameObject } from '@/lib/kube/object';
import { formatPath } from '@/lib/kube/path';
import { referencesOf, settingsOf, type GroupPair } from './group-pairs';

function checkReferences(plan: Plan, old: Scope | undefined, next: Scope, snapshot: ClusterSnapshot): void {
  const known = old ? referencesOf(old.group) : [];
  for (const ref of referencesOf(next.group)) {
    if (findObject(next.objects, ref) || known.some((other) => sameObject(other, ref))) continue;
    const reason = whyMissing(ref, snapshot);
    if (snapshot.unreadable[ref.kind])
      plan.warnings.push({
        kind: 'unread-template',
        message: `The ${ref.kind} ${ref.name} could not be checked. ${reason}`,
      });
    else
      plan.blockers.push({
        kind: 'missing-template',
        message: `${reason} Check the name, or create it first.`,
      });
  }
}

/** The form asks for a tick, and keeps the capacity annotations true by itself. Here both are the writer's job. */
function checkAutoscaling(plan: Plan, old: Scope | undefined, next: Scope): void {
  const { before, after } = settingsOf(old, next);
  const min = after.autoscaling?.min ?? Infinity;
  if (min < 2 && min !== before.autoscaling?.min) {
    plan.warnings.push({
      kind: 'fewer-than-two',
      message: `The autoscaler may shrink it to ${min}, so one failure can leave no node.`,
    });
    plan.tick ??= 'Allow fewer than 2';
  }
  const facts = sizeFactsOf((old ?? next).group, templateOf(old ?? next));
  if (!needsCapacity(facts, before, after)) return;
  const [actual, stated] = [knownCapacity(facts, before, after), annotatedCapacity(next.group)];
  const differs =
    actual && stated && (actual.cpus !== stated.cpus || actual.memoryBytes !== stated.memoryBytes);
  if (differs || (!stated && !templateOf(next)?.status)) {
    const message = `To scale up from zero the autoscaler needs the size of a machine, and the capacity annotations ${stated ? 'give another' : 'are missing'}. Group Configuration writes them.`;
    plan.warnings.push({ kind: 'capacity', message });
  }
}

function judge(
  old: Scope | undefined,
  next: Scope,
  snapshot: ClusterSnapshot,
  surroundings: Surroundings,
): Plan {
  const plan = emptyPlan('', '');
  checkReferences(plan, old, next, snapshot);
  if (plan.blockers.length > 0) return plan;

  const edit = { ...settingsOf(old, next), ...traitsOf(next.group) };
  const { before, after } = edit;
  const changed = changedSettings(before, after);
  const countOwner = old && changed.includes('replicas') && SETTINGS.replicas.unsupported(next, snapshot);
  if (countOwner) plan.blockers.push({ kind: 'not-possible', field: 'replicas', message: countOwner });
  plan.blockers.push(...checkEdit({ ...edit, allowFewerThanTwo: true }));
  checkMachines(plan, next, snapshot, edit, changed);
  if (plan.blockers.length > 0) return plan;

  checkAutoscaling(plan, old, next);
  // A bootstrap template that is edited in place starts no rollout, whatever the form's notes say of one.
  const editedInPlace =
    old &&
    equal(bootstrapRefOf(old.group), bootstrapRefOf(next.group)) &&
    old.group.object === next.group.object &&
    !isTopology(next.group);
  const { joinTaints, nodeLabels, nodeAnnotations } = before;
  const reaching = editedInPlace ? { ...after, joinTaints, nodeLabels, nodeAnnotations } : after;
  addConsequences(plan, { ...next, ...surroundings, ...edit, after: reaching, machines: snapshot.machines });
  if (old && templateOf(old) && templateOf(next) && changed.includes('template'))
    plan.fields = describeSetting('template', before, after, infrastructureRefOf(next.group));
  if (edit.controlPlane && (after.replicas ?? 0) < (before.replicas ?? 0)) plan.confirmName = next.group.name;
  return plan;
}

/** The form shows a finding at its field. Here the message has to say what it is about. */
function inWords(group: Group, { kind, field, path = [], message }: Finding): Finding {
  const label = Object.entries(SETTING_LABELS).find(([name]) => name === field)?.[1];
  const subject = [group.name, label, field === 'template' && formatPath(path)].filter(Boolean).join(', ');
  return { kind, message: `${subject}: ${message}` };
}

export function guardGroups(
  plan: Plan,
  pairs: GroupPair[],
  snapshot: ClusterSnapshot,
  surroundings: Surroundings,
): void {
  const toConfirm: string[] = [];
  for (const { old, next } of pairs) {
    if (old && !next) {
      toConfirm.push(old.group.name);
      plan.warnings.push({ kind: 'deletes-group', message: `This deletes the group ${old.group.name}.` });
    }
    if (!next) continue;
    const own = judge(old, next, snapshot, surroundings);
    for (const list of ['blockers', 'warnings', 'notes'] as const)
      plan[list].push(...own[list].map((finding) => inWords(next.group, finding)));
    plan.fields.push(
      ...own.fields.map((field) => ({ ...field, label: `${next.group.name}, ${field.label}` })),
    );
    plan.tick ??= own.tick;
    if (own.confirmName) toConfirm.push(own.confirmName);
  }
  plan.confirmName = toConfirm.length > 1 ? snapshot.ref.name : toConfirm[0];
}
