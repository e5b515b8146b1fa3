import { uniq } from 'es-toolkit';
import { findObject, isTopologyOwned, LABEL, MACHINE_DEPLOYMENT } from '@/lib/capi/api';
import { findGroup, isTopology, wellKnownName, type Group } from '@/lib/capi/group';
import { healthChecksOf, sharedWith } from '@/lib/capi/health-check';
import { SETTINGS } from '@/lib/capi/settings';
import { groupsIn, type ClusterSnapshot } from '@/lib/capi/snapshot';
import { usersOf, type Referrer } from '@/lib/capi/template-use';
import type { TemplateUse } from '@/lib/features/templates/delete';
import { typedNameConsent } from '@/lib/plan/consent';
import { blocker, note, warning } from '@/lib/plan/finding';
import { action, propose, type Proposal } from '@/lib/plan/proposal';
import { orderedWrites, targetOf } from '@/lib/plan/write';
import { heirsOf } from './family/relatives';
import { Draft } from '@/lib/kube/draft';
import { refOf, type KubeObject } from '@/lib/kube/object';
import { stringMapAt } from '@/lib/base/path';
import { groupSubject } from './findings';
import { isHomeOf } from './edit';
import type { DeleteGroup } from './schemas';

/** Whether a referrer is the MachineDeployment `name`, or one of its MachineSets. */
export function belongsToGroup(referrer: Referrer, name: string, namespace: string | undefined): boolean {
  const deployment = referrer.kind === MACHINE_DEPLOYMENT.kind ? referrer.name : referrer.parent;
  return referrer.namespace === namespace && deployment === name;
}

function ownTemplates(
  group: Group,
  objects: KubeObject[],
  referrers: Referrer[],
  earlier: KubeObject[],
): KubeObject[] {
  const isOwn = (referrer: Referrer): boolean =>
    belongsToGroup(referrer, group.name, group.cluster.metadata.namespace);
  const used = referrers
    .filter(isOwn)
    .flatMap(({ templates }) => templates.flatMap((ref) => findObject(objects, ref) ?? []));
  const once = earlier.flatMap((template) => findObject(objects, refOf(template)) ?? []);
  return uniq([...used, ...once]).filter((template) => usersOf(refOf(template), referrers).every(isOwn));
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

export function emptyDeletion({ group }: DeleteGroup): Proposal {
  return propose(action('delete-group', [groupSubject(group)], {}));
}

export function planDeleteGroup(
  change: DeleteGroup,
  { ref, objects }: ClusterSnapshot,
  use: TemplateUse,
  earlier: KubeObject[] = [],
): Proposal {
  const groups = groupsIn(ref, objects);
  const group = findGroup(groups, change.group);
  if (!group) return emptyDeletion(change);
  const subjects = [groupSubject(group)];
  const asked = action('delete-group', subjects, {});
  if (group.role === 'pool') return propose(asked, [blocker('not-possible/delete-pool', subjects, {})]);
  if (group.role === 'control-plane')
    return propose(asked, [blocker('not-possible/delete-control-plane', subjects, {})]);

  const others = groups.filter(
    (other) => other !== group && other.role !== 'control-plane' && !other.object?.metadata.deletionTimestamp,
  );
  const [only] = others;
  if (only && others.length === 1 && SETTINGS.useAsTemplateOnly.read({ group: only, objects })) {
    return propose(asked, [blocker('not-possible/delete-last-running-group', [groupSubject(only)], {})]);
  }

  const proposal = propose(asked);
  const { plan, summary } = proposal;
  const draft = new Draft(objects);
  // The topology controller removes what it generated, templates included.
  if (isTopology(group)) draft.set(group.cluster, group.home.base, undefined, 'name');
  else {
    draft.remove(group.home.object);
    if ('unknown' in use)
      plan.findings.push(warning('use-unknown/group-templates', subjects, { message: use.unknown }));
    else for (const template of ownTemplates(group, objects, use.referrers, earlier)) draft.remove(template);
  }
  for (const check of ownChecks(group, objects)) draft.remove(check);

  plan.writes = orderedWrites(draft.revisions, isHomeOf(group));
  const leftovers = plan.writes
    .slice(1)
    .map(targetOf)
    .map(({ kind, metadata }) => ({ kind, name: metadata.name }));
  summary.fields = [group, ...leftovers].map(({ kind, name }) => ({
    label: name,
    before: kind,
    after: 'deleted',
  }));
  plan.consents.push(typedNameConsent(groupSubject(group)));
  const heirs = heirsOf({ group, objects }).map((heir) => groupSubject(heir.group));
  if (heirs.length > 0) plan.findings.push(note('heirs', heirs, {}));
  if (others.length === 0) plan.findings.push(warning('last-workers', subjects, {}));
  else if (wellKnownName(group.name, ref.name)) plan.findings.push(warning('well-known', subjects, {}));
  return proposal;
}
