import { findObject, isTopologyOwned, LABEL, MACHINE_DEPLOYMENT } from '@/lib/capi/api';
import { findGroup, isTopology, wellKnownName, type Group } from '@/lib/capi/group';
import { healthChecksOf, sharedWith } from '@/lib/capi/health-check';
import { SETTINGS } from '@/lib/capi/settings';
import { groupsIn, type ClusterSnapshot } from '@/lib/capi/snapshot';
import { usersOf, type Referrer } from '@/lib/capi/template-use';
import type { TemplateUse } from '@/lib/changes/delete-templates';
import { emptyPlan, orderedWrites, refusedPlan, subjectOf, type Plan } from '@/lib/changes/plan';
import { heirsOf } from '@/lib/family/relatives';
import { Draft } from '@/lib/kube/draft';
import { refOf, type KubeObject } from '@/lib/kube/object';
import { stringMapAt } from '@/lib/kube/path';
import { nameList } from '@/lib/text';
import { isHomeOf } from './edit';
import type { DeleteGroup } from './schemas';

/** Whether a referrer is the MachineDeployment `name`, or one of its MachineSets. */
export function belongsToGroup(referrer: Referrer, name: string, namespace: string | undefined): boolean {
  const deployment = referrer.kind === MACHINE_DEPLOYMENT.kind ? referrer.name : referrer.parent;
  return referrer.namespace === namespace && deployment === name;
}

function ownTemplates(group: Group, objects: KubeObject[], referrers: Referrer[]): KubeObject[] {
  const isOwn = (referrer: Referrer): boolean =>
    belongsToGroup(referrer, group.name, group.cluster.metadata.namespace);
  const used = referrers
    .filter(isOwn)
    .flatMap(({ templates }) => templates.flatMap((ref) => findObject(objects, ref) ?? []));
  return [...new Set(used)].filter((template) => usersOf(refOf(template), referrers).every(isOwn));
}

/** A check that selects the whole cluster is there for later groups too, even while this is the only one. */
function ownChecks(group: Group, objects: KubeObject[]): KubeObject[] {
  const isNarrow = (check: KubeObject): boolean =>
    Object.keys(stringMapAt(check, ['spec', 'selector', 'matchLabels'])).some((key) => key !== LABEL.cluster);
  return healthChecksOf({ group, objects }).filter(
    (check) =>
      !isTopologyOwned(check) && isNarrow(check) && sharedWith(check, { group, objects }).length === 0,
  );
}

export function isGone(change: DeleteGroup, { ref, objects }: ClusterSnapshot): boolean {
  const group = findGroup(groupsIn(ref, objects), change.group);
  return !group || !!group.object?.metadata.deletionTimestamp;
}

export const emptyDeletion = ({ group }: DeleteGroup): Plan =>
  emptyPlan(`Delete ${group.name}`, `Deleting ${group.name}`);

export function planDeleteGroup(
  change: DeleteGroup,
  { ref, objects }: ClusterSnapshot,
  use: TemplateUse,
): Plan {
  const plan = emptyDeletion(change);
  const groups = groupsIn(ref, objects);
  const group = findGroup(groups, change.group);
  if (!group) return plan;
  if (group.role !== 'worker') {
    const message =
      group.role === 'pool'
        ? 'Nodedeck cannot delete a MachinePool.'
        : 'A cluster has exactly one control plane, which cannot be deleted.';
    return refusedPlan(plan.title, { kind: 'not-possible', message });
  }

  const others = groups.filter(
    (other) => other !== group && other.role !== 'control-plane' && !other.object?.metadata.deletionTimestamp,
  );
  const [only] = others;
  if (only && others.length === 1 && SETTINGS.useAsTemplateOnly.read({ group: only, objects })) {
    const message = `${only.name} is a template only, so this is the last group that can run pods. Clear "Use as template only" first.`;
    return refusedPlan(plan.title, { kind: 'not-possible', message });
  }

  const draft = new Draft(objects);
  // The topology controller removes what it generated, templates included.
  if (isTopology(group)) draft.set(group.cluster, group.home.base, undefined, 'name');
  else {
    draft.remove(group.home.object);
    if ('unknown' in use)
      plan.warnings.push({
        kind: 'use-unknown',
        message: `Its templates stay, since others may use them. ${use.unknown}`,
      });
    else for (const template of ownTemplates(group, objects, use.referrers)) draft.remove(template);
  }
  for (const check of ownChecks(group, objects)) draft.remove(check);

  plan.writes = orderedWrites(draft.revisions, isHomeOf(group));
  const leftovers = plan.writes
    .slice(1)
    .map(subjectOf)
    .map(({ kind, metadata }) => ({ kind, name: metadata.name }));
  plan.fields = [group, ...leftovers].map(({ kind, name }) => ({
    label: name,
    before: kind,
    after: 'deleted',
  }));
  plan.confirmName = group.name;
  const heirs = nameList(heirsOf({ group, objects }).map((heir) => heir.group.name));
  if (heirs)
    plan.notes.push({ kind: 'heirs', message: `Nothing changes in ${heirs}, which inherited from it.` });
  if (others.length === 0) {
    plan.warnings.push({
      kind: 'last-workers',
      message: 'This is the last worker group. Its pods will have nowhere to run.',
    });
  } else if (wellKnownName(group.name, ref.name)) {
    plan.warnings.push({
      kind: 'well-known',
      message: `${group.name} is one of the two groups that a cluster is expected to have.`,
    });
  }
  return plan;
}
