import { CLUSTER, findObject, MACHINE_DEPLOYMENT } from '@/lib/capi/api';
import { findGroup, infrastructureRefOf, isTopology, wellKnownName, type Group } from '@/lib/capi/group';
import { addGroup, sourceGroup } from '@/lib/capi/new-group';
import { readSettings } from '@/lib/capi/settings';
import { newCheckName, TOPOLOGY_CHECK } from '@/lib/capi/settings/health-checks';
import { GROUP_ANNOTATIONS, readMetadata } from '@/lib/capi/settings/home';
import type { Scope } from '@/lib/capi/settings/setting';
import { SETTING_NAMES, type GroupSettings, type HealthCheck } from '@/lib/capi/settings/values';
import { groupsIn } from '@/lib/capi/snapshot';
import { otherOsWarnings, startingSettings, withoutOtherOs } from '@/lib/changes/family/newcomer';
import { parentIn, withFamilyRules } from '@/lib/changes/family/rules';
import {
  emptyPlan,
  orderedWrites,
  refusedPlan,
  type FieldChange,
  type Finding,
  type Plan,
} from '@/lib/changes/plan';
import { Draft } from '@/lib/kube/draft';
import type { KubeObject } from '@/lib/kube/object';
import { providerName } from '@/lib/providers';
import { isCreatedBy } from '@/lib/stored';
import { describeSetting } from './describe';
import { editGroup, isHomeOf, type PlanInput } from './edit';
import { groupNameProblem } from './name';
import type { CreateGroup, GroupOrigin } from './schemas';

export interface CreateInput extends Omit<PlanInput, 'surroundings'> {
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
    return { kind: 'gone', message: `There is no worker group ${origin.source} to start from.` };

  const draft = new Draft(objects);
  const keepsProvider = !origin.provider || (source && infrastructureRefOf(source)?.kind === origin.provider);
  if (!keepsProvider && !providerTemplate)
    return {
      kind: 'invalid',
      field: 'provider',
      message: `${origin.provider} is not installed. Choose another provider.`,
    };
  const template = keepsProvider ? undefined : providerTemplate;
  const obstacle = addGroup(draft, {
    name,
    cluster,
    changeId,
    source,
    template,
    workerClass: origin.workerClass,
  });
  const group = findGroup(groupsIn(snapshot.ref, draft.objects), { name, kind: MACHINE_DEPLOYMENT.kind });
  return group
    ? { draft, scope: { group, objects: draft.objects }, source }
    : { kind: 'no-source', message: obstacle ?? '' };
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
  const blankOf = (value: unknown): unknown =>
    Array.isArray(value) ? [] : value && typeof value === 'object' ? {} : null;
  const blanks = Object.fromEntries(SETTING_NAMES.map((name) => [name, blankOf(after[name])]));
  const nothing = {
    ...blanks,
    autoscaling: null,
    startupScript: '',
    overrides: null,
    os: 'Linux',
    useAsTemplateOnly: false,
  } as GroupSettings;
  const hidden = [
    'clusterVariables',
    ...(after.autoscaling ? ['replicas'] : []),
    ...(isTopology(group) ? ['template'] : []),
  ];
  return SETTING_NAMES.filter((name) => !hidden.includes(name))
    .flatMap((name) => describeSetting(name, nothing, after, infrastructureRefOf(group)))
    .map((field) => ({ ...field, before: '' }));
}

function providerFindings(plan: Plan, group: Group, source: Group | undefined, objects: KubeObject[]): void {
  const kind = infrastructureRefOf(group)?.kind;
  if (!kind) return;
  const [controlPlane] = groupsIn(
    { namespace: group.cluster.metadata.namespace ?? '', name: group.cluster.metadata.name },
    objects,
  );
  const home = controlPlane && infrastructureRefOf(controlPlane)?.kind;
  if (home && home !== kind && wellKnownName(group.name, group.cluster.metadata.name)) {
    plan.blockers.push({
      kind: 'invalid',
      field: 'provider',
      message: `${group.name} runs on the cluster's own provider, ${providerName(home)}. Choose another name.`,
    });
  }
  if (!source)
    plan.warnings.push({
      kind: 'bootstrap-guessed',
      message:
        "No worker group exists to copy, so the bootstrap template has only the control plane's node registration, users and NTP servers. Check it in the YAML diff.",
    });
  else if (infrastructureRefOf(source)?.kind !== kind) {
    plan.warnings.push({
      kind: 'bootstrap-foreign',
      message: `The bootstrap template is a copy of that of ${source.name}, which runs on another provider. Check in the YAML diff that it suits ${providerName(kind)}.`,
    });
  }
}

export function planCreateGroup(change: CreateGroup, input: CreateInput & PlanInput): Plan {
  const { name } = change;
  const { snapshot, changeId } = input;
  const plan = emptyPlan(`Add ${name}`, `Creating ${name}`);
  const namesake = findGroup(groupsIn(snapshot.ref, snapshot.objects), { name });
  if (namesake && isCreatedBy(readMetadata(namesake, GROUP_ANNOTATIONS), changeId)) return plan;

  const badName = groupNameProblem(name, takenNames(snapshot));
  const start = badName
    ? { kind: 'invalid', field: 'name', message: badName }
    : draftGroup(name, change.origin, input);
  if (!('draft' in start)) return refusedPlan(plan.title, start);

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
  plan.warnings.push(...otherOsWarnings(untouched, after));
  plan.fields = describeNewGroup(scope.group, after);
  providerFindings(plan, scope.group, source, snapshot.objects);
  editGroup(plan, { ...change, draft, id: scope.group, before, after, isNew: true }, input);
  if (plan.blockers.length === 0) plan.writes = orderedWrites(draft.revisions, isHomeOf(scope.group));
  return plan;
}
