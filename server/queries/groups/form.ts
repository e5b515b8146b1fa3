import type { z } from 'zod';
import { describeFinding } from '@/lib/api/wording';
import { MACHINE_DEPLOYMENT } from '@/lib/capi/api';
import { infrastructureRefOf, isTopology } from '@/lib/capi/group';
import { workerClassesOf } from '@/lib/capi/new-group';
import { readSettings } from '@/lib/capi/settings';
import type { Scope } from '@/lib/capi/settings/setting';
import { TAINT_GATE_OFF } from '@/lib/capi/settings/taints';
import { groupsIn, type ClusterSnapshot } from '@/lib/capi/snapshot';
import { startingSettings } from '@/lib/features/groups/family/newcomer';
import { draftGroup, takenNames } from '@/lib/features/groups/create';
import type { GroupOrigin } from '@/lib/features/groups/schemas';
import type { ClusterRef } from '@/lib/kube/cluster-ref';
import { refOf } from '@/lib/kube/object';
import { listAt, stringAt, withValue } from '@/lib/base/path';
import { RequestError } from '@/lib/kube/listing';
import { toGroupForm, type GroupForm, type NewGroupForm } from '@/lib/features/groups/form-view';
import type { groupFormQuerySchema } from '@/lib/features/groups/queries';
import type { Session } from '@/server/fleet/session';
import { listHosts } from '@/server/readers/catalogs';
import { withProviderTemplate } from '@/server/readers/provider-template';
import { readGroup, readSnapshot } from '@/server/readers/snapshot';
import { autoscalerRuns } from '@/server/readers/cluster-traits';
import { machineTemplateKinds } from '@/server/readers/template-kinds';
import { isKubeError } from '@/server/kube/error';

const TAINTS = ['spec', 'template', 'spec', 'taints'];

/** The gate shows in no schema, so a dry run tries a taint on one of the cluster's MachineDeployments. */
async function taintGateIsOff(
  { fleet, caller, settings }: Session,
  { objects }: ClusterSnapshot,
): Promise<boolean> {
  const deployment = objects.find(({ kind }) => kind === MACHINE_DEPLOYMENT.kind);
  if (!deployment || settings.readOnly) return false;
  const body = withValue({}, TAINTS, [
    { key: 'nodedeck.dev/probe', effect: 'PreferNoSchedule', propagation: 'Always' },
  ]);
  try {
    const { object } = await fleet.management.api
      .as(caller)
      .patch(refOf(deployment), { type: 'merge', body }, { dryRun: true });
    return listAt(object, TAINTS).length === 0;
  } catch (error) {
    return isKubeError(error) && /feature gate/i.test(error.message);
  }
}

async function completeForm(session: Session, scope: Scope, snapshot: ClusterSnapshot): Promise<GroupForm> {
  const form = toGroupForm(scope, snapshot);
  const client = session.fleet.management.api.as(session.caller);
  const [gateOff, runs, hosts] = await Promise.all([
    !form.unsupported.taints && taintGateIsOff(session, snapshot),
    form.unsupported.autoscaling ? undefined : autoscalerRuns(session, snapshot.ref),
    form.template?.ref.kind === 'ShturvalMachineTemplate'
      ? listHosts(client, snapshot.ref.namespace)
      : undefined,
  ]);
  return {
    ...form,
    autoscalerRuns: runs,
    hosts,
    unsupported: { ...form.unsupported, ...(gateOff && { taints: TAINT_GATE_OFF }) },
  };
}

export async function readGroupForm(
  session: Session,
  cluster: ClusterRef,
  query: z.infer<typeof groupFormQuerySchema>,
): Promise<GroupForm> {
  const { group, snapshot } = await readGroup(session, cluster, { name: query.group, kind: query.kind });
  return completeForm(session, { group, objects: snapshot.objects }, snapshot);
}

/** The form for a group that does not exist yet, read from a draft of it. */
export async function readNewGroupForm(
  session: Session,
  cluster: ClusterRef,
  origin: GroupOrigin,
): Promise<NewGroupForm> {
  const input = await withProviderTemplate(session, await readSnapshot(session, cluster), origin.provider);
  const { snapshot } = input;
  const start = draftGroup('nodedeck-draft', origin, { ...input, changeId: 'draft' });
  if (!('draft' in start)) throw new RequestError(describeFinding(start));

  const { scope, source } = start;
  const form = await completeForm(session, scope, snapshot);
  const groups = groupsIn(cluster, snapshot.objects);
  const used = groups.flatMap((group) => infrastructureRefOf(group)?.kind ?? []);
  const installed = (await machineTemplateKinds(session)).map(({ kind }) => kind);
  // Checks that would watch the new group anyway are left alone. The source's own one is offered as a copy.
  const wide = form.values.healthChecks
    .filter(({ name }) => name in form.sharedChecks)
    .map(({ name }) => name);
  const checks =
    source && !form.topology
      ? readSettings({ group: source, objects: snapshot.objects }).healthChecks
      : form.values.healthChecks;
  return {
    ...form,
    name: '',
    values: {
      ...startingSettings(form.values, source, snapshot.objects, form.parent),
      healthChecks: checks.filter(({ name }) => !wide.includes(name)).slice(0, 1),
    },
    sharedChecks: {},
    watchedBy: wide,
    takenNames: takenNames(snapshot),
    sources: groups
      .filter((group) => group.role === 'worker' && isTopology(group) === form.topology)
      .map(({ name }) => name),
    source: source?.name,
    providers: form.topology
      ? []
      : [...new Set([...used, ...installed])].filter((kind) => installed.includes(kind)),
    workerClasses: workerClassesOf(scope.group.cluster, snapshot.objects),
    workerClass: stringAt(scope.group.home.classPart, ['class']),
  };
}
