import { CLUSTER, findObject, MACHINE_DEPLOYMENT } from '@/lib/capi/api';
import {
  findGroup,
  groupsOf,
  infrastructureRefOf,
  isTopology,
  wellKnownName,
  type Group,
} from '@/lib/capi/group';
import { addGroup, sourceGroup } from '@/lib/capi/new-group';
import { readSettings } from '@/lib/capi/settings';
import { newCheckName, TOPOLOGY_CHECK } from '@/lib/capi/settings/health-checks';
import { GROUP_ANNOTATIONS, readMetadata } from '@/lib/capi/settings/home';
import type { Scope } from '@/lib/capi/settings/setting';
import {
  EMPTY_SETTINGS,
  SETTING_NAMES,
  type GroupSettings,
  type HealthCheck,
} from '@/lib/capi/settings/values';
import { groupsIn } from '@/lib/capi/snapshot';
import { otherOsWarnings, startingSettings, withoutOtherOs } from './family/newcomer';
import { parentIn, withFamilyRules } from './family/rules';
import { blocker, warning, type Finding } from '@/lib/plan/finding';
import { isBlocked } from '@/lib/plan/plan';
import { action, propose, type FieldChange, type Proposal } from '@/lib/plan/proposal';
import { orderedWrites } from '@/lib/plan/write';
import { Draft } from '@/lib/kube/draft';
import type { KubeObject } from '@/lib/kube/object';
import { groupSubject } from './findings';
import { isCreatedBy } from '@/lib/base/stored';
import { describeSetting } from './describe';
import { editGroup, isHomeOf, type PlanInput } from './edit';
import { groupNameBlocker } from './name';
import type { CreateGroup, GroupOrigin } from './schemas';
import { subjectFor } from '@/lib/plan/subject';
import { KUBELET_SETTING_NAMES } from '@/lib/capi/settings/descriptors/kubelet';

export interface CreateInput extends Omit<PlanInput, 'clusterTraits'> {
  /** A template of the chosen provider to start from, when the change names one. */
  providerTemplate?: KubeObject;
}

/** A draft that holds the new group as its origin shapes it, or the reason why there is none. */
export function draftGroup(
  name: string,
  origin: GroupOrigin,
  { snapshot, changeId, providerTemplate }: CreateInput,
): { draft: Draft; scope: Scope; source?: Group } | Finding {
  // What an interrupted attempt left behind is planned again, and recognised when it is written.
  const objects = snapshot.objects.filter(({ metadata }) => !isCreatedBy(metadata.annotations, changeId));
  const cluster = findObject(objects, { ...CLUSTER, ...snapshot.ref });
  const source = cluster && sourceGroup(cluster, objects, origin.source);
  if (!cluster || (origin.source && !source))
    return blocker('gone/source-group', origin.source ? [groupSubject({ name: origin.source })] : [], {});

  const draft = new Draft(objects);
  const keepsProvider = !origin.provider || (source && infrastructureRefOf(source)?.kind === origin.provider);
  if (origin.provider && !keepsProvider && !providerTemplate)
    return blocker(
      'invalid/provider-not-installed',
      [],
      { templateKind: origin.provider },
      { field: 'provider' },
    );
  const template = keepsProvider ? undefined : providerTemplate;
  const missing = addGroup(draft, {
    name,
    cluster,
    changeId,
    source,
    template,
    workerClass: origin.workerClass,
  });
  if (missing) return blocker(missing.kind, source ? [groupSubject(source)] : [], missing.params);
  const group = findGroup(groupsIn(snapshot.ref, draft.objects), { name, kind: MACHINE_DEPLOYMENT.kind });
  if (!group) throw new Error(`The group ${name} was added, but is not part of the draft.`);
  return { draft, scope: { group, objects: draft.objects }, source };
}

/** A MachineDeployment's name is unique in its namespace, whichever cluster it belongs to. */
export function takenNames({ ref, objects }: CreateInput['snapshot']): string[] {
  const groups = groupsIn(ref, objects);
  const neighbours = groups.some(isTopology)
    ? []
    : objects.filter(({ kind }) => kind === MACHINE_DEPLOYMENT.kind);
  return [...groups.map(({ name }) => name), ...neighbours.map(({ metadata }) => metadata.name)];
}

/** Checks that watch the new group by a wider selector stay as they are. The form's check is its own. */
function withOwnCheck(scope: Scope, current: HealthCheck[], [own]: HealthCheck[]): HealthCheck[] {
  const others = current.filter(({ name }) => name !== TOPOLOGY_CHECK);
  return own ? [{ ...own, name: newCheckName(scope) }, ...others] : others;
}

function describeNewGroup(group: Group, after: GroupSettings): FieldChange[] {
  const hidden = [
    'clusterVariables',
    ...KUBELET_SETTING_NAMES,
    ...(after.autoscaling ? ['replicas'] : []),
    ...(isTopology(group) ? ['template'] : []),
  ];
  return SETTING_NAMES.filter((name) => !hidden.includes(name))
    .flatMap((name) => describeSetting(name, EMPTY_SETTINGS, after, infrastructureRefOf(group)))
    .map((field) => ({ ...field, before: '' }));
}

function* providerFindings(
  group: Group,
  source: Group | undefined,
  objects: KubeObject[],
): Iterable<Finding> {
  const templateKind = infrastructureRefOf(group)?.kind;
  if (!templateKind) return;
  const subjects = [groupSubject(group)];
  const [controlPlane] = groupsOf(group.cluster, objects);
  const ownTemplateKind = controlPlane && infrastructureRefOf(controlPlane)?.kind;
  if (
    ownTemplateKind &&
    ownTemplateKind !== templateKind &&
    wellKnownName(group.name, group.cluster.metadata.name)
  )
    yield blocker('invalid/foreign-provider', subjects, { ownTemplateKind }, { field: 'provider' });
  if (!source) yield warning('bootstrap-guessed', subjects, {});
  else if (infrastructureRefOf(source)?.kind !== templateKind)
    yield warning('bootstrap-foreign', subjects, { source: source.name, templateKind });
}

export function planCreateGroup(change: CreateGroup, input: CreateInput & PlanInput): Proposal {
  const { name } = change;
  const { snapshot, changeId } = input;
  const subject = subjectFor(MACHINE_DEPLOYMENT.kind, { name, namespace: snapshot.ref.namespace });
  const creation = action('create-group', [subject], {});
  const namesake = findGroup(groupsIn(snapshot.ref, snapshot.objects), { name });
  if (namesake && isCreatedBy(readMetadata(namesake, GROUP_ANNOTATIONS), changeId)) return propose(creation);

  const start = groupNameBlocker(name, takenNames(snapshot)) ?? draftGroup(name, change.origin, input);
  if (!('draft' in start)) return propose(creation, [start]);

  const { draft, scope, source } = start;
  const before = readSettings(scope);
  const { healthChecks, ...settings } = change.settings;
  const parent = parentIn(scope, snapshot);
  const untouched = startingSettings(before, source, snapshot.objects, parent);
  const asked = withoutOtherOs(untouched, {
    ...untouched,
    ...settings,
    ...(healthChecks && { healthChecks: withOwnCheck(scope, before.healthChecks, healthChecks) }),
  });
  // With a range, the count is the autoscaler's, and so no edit.
  const after = withFamilyRules(
    before,
    asked.autoscaling ? { ...asked, replicas: before.replicas } : asked,
    parent,
  );
  const proposal = propose(creation, [
    ...otherOsWarnings(scope.group, untouched, after),
    ...providerFindings(scope.group, source, snapshot.objects),
  ]);
  const { plan, summary } = proposal;
  if (change.capacity) proposal.impact.statedSizes = new Map([[name, change.capacity]]);
  summary.fields = describeNewGroup(scope.group, after);
  editGroup(plan, { ...change, draft, id: scope.group, before, after, isNew: true }, input);
  if (!isBlocked(plan)) plan.writes = orderedWrites(draft.revisions, isHomeOf(scope.group));
  return proposal;
}
