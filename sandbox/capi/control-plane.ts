import semver from 'semver';
import { CERTIFICATES_EXPIRY, CLUSTER_NAME, CONTROL_PLANE, PRE_TERMINATE_HOOK } from '@/sandbox/api/names';
import type { KubeadmControlPlane, Machine, Template } from '@/sandbox/api/types';
import { hasQuorum, repairMember } from '@/sandbox/capi/control-plane-repair';
import * as group from '@/sandbox/capi/group-status';
import { hooksOf } from '@/sandbox/capi/machine-deletion';
import {
  templateContentOf,
  createMachine,
  type PropagatedFields,
  syncMachine,
} from '@/sandbox/capi/machine-factory';
import { DAY_MS, memberConfig, whyMemberIsOutdated } from '@/sandbox/capi/outdated';
import { missingTemplates } from '@/sandbox/capi/preflight';
import { v1beta1Condition, type Reconciler, reportStatus, type Scope } from '@/sandbox/capi/reconciler';
import { controlPlaneVictim, countIn } from '@/sandbox/capi/victims';
import { type Condition, condition, conditionOf, isTrue } from '@/sandbox/kube/conditions';
import { createdAt, hasAnnotation, isDeleting, oldestFirst, timestamp } from '@/sandbox/kube/object';
import { describeLabels } from '@/sandbox/kube/selector';

const CLEANUP_HOOK = `${PRE_TERMINATE_HOOK}/kcp-cleanup`;

const membersOf = (plane: KubeadmControlPlane, { store }: Scope): Machine[] =>
  store.childrenOf<Machine>(plane, 'Machine').sort(oldestFirst);

export const controlPlaneReconciler: Reconciler<KubeadmControlPlane> = {
  kind: 'KubeadmControlPlane',
  wakesOn: ['Machine', 'Template'],
  async reconcile(plane, scope) {
    if (isDeleting(plane) || !scope.cluster.status?.initialization?.infrastructureProvisioned) return;
    for (const machine of membersOf(plane, scope)) {
      await syncMachine(scope.store, propagatedFieldsOf(plane, scope, !hasLeftEtcd(machine)), machine);
      await noteCertificates(machine, scope);
    }
    const blockers = await takeOneStep(plane, membersOf(plane, scope), scope);
    await report(plane, blockers, scope);
  },
};

/** The real controller reads the date from the member's API server, and leaves it for the Machine controller. */
async function noteCertificates(machine: Machine, { store }: Scope): Promise<void> {
  const config = store.resolve(machine, machine.spec.bootstrap.configRef);
  if (!config || !machine.status?.nodeRef) return;
  const expiry = timestamp(createdAt(machine) + 365 * DAY_MS);
  await store.update(config, ({ metadata }) => {
    metadata.annotations = { [CERTIFICATES_EXPIRY]: expiry, ...metadata.annotations };
  });
}

/** A member leaves etcd after its drain, when no other hook remains. */
function hasLeftEtcd(machine: Machine): boolean {
  if (!isDeleting(machine)) return false;
  const itsTurn = conditionOf(machine, 'Deleting')?.reason === 'WaitingForPreTerminateHook';
  return (
    !hasAnnotation(machine, CLEANUP_HOOK) || (itsTurn && hooksOf(machine, PRE_TERMINATE_HOOK).length === 1)
  );
}

function propagatedFieldsOf(
  plane: KubeadmControlPlane,
  { cluster }: Scope,
  hooked: boolean,
): PropagatedFields {
  const { metadata, spec } = plane.spec.machineTemplate;
  const labels = {
    ...metadata?.labels,
    [CLUSTER_NAME]: cluster.metadata.name,
    [CONTROL_PLANE]: '',
    [`${CONTROL_PLANE}-name`]: plane.metadata.name,
  };
  const annotations = { ...metadata?.annotations, ...(hooked && { [CLEANUP_HOOK]: '' }) };
  return { owner: plane, metadata: { labels, annotations }, settings: spec };
}

/** Adds or removes one machine at most, and answers with what keeps it from doing so. */
async function takeOneStep(plane: KubeadmControlPlane, machines: Machine[], scope: Scope): Promise<string[]> {
  const leaving = machines.find(isDeleting);
  if (leaving) return [`waiting for Machine ${leaving.metadata.name} to be deleted`];
  const broken = machines.find(group.awaitsRepair);
  if (broken) {
    await repairMember(plane, broken, machines, scope);
    return [`Machine ${broken.metadata.name} is waiting for remediation`];
  }

  const desired = plane.spec.replicas ?? 1;
  const outdated = machines.filter((machine) => whyMemberIsOutdated(machine, plane, scope).length > 0);
  const surge = parseInt(`${plane.spec.rollout?.strategy?.rollingUpdate?.maxSurge ?? 1}`) === 1 ? 1 : 0;
  const grows = machines.length < desired + (outdated.length > 0 ? surge : 0);
  if (!grows && outdated.length === 0 && machines.length === desired) return [];

  const victim = grows ? undefined : controlPlaneVictim(machines, outdated);
  const blockers = [
    ...machines
      .filter((machine) => machine !== victim && !isTrue(machine, 'EtcdMemberHealthy'))
      .map((machine) => `waiting for Machine ${machine.metadata.name} to become healthy`),
    ...missingTemplates(scope.store, plane, plane.spec.machineTemplate.spec),
  ];
  if (blockers.length > 0) return blockers;
  if (victim) await scope.store.delete(victim);
  else await addMember(plane, machines, outdated, scope);
  return [];
}

async function addMember(
  plane: KubeadmControlPlane,
  all: Machine[],
  outdated: Machine[],
  scope: Scope,
): Promise<void> {
  const { store, cluster } = scope;
  const template = store.resolve<Template>(plane, plane.spec.machineTemplate.spec.infrastructureRef);
  if (!template) return;
  const staying = all.filter((machine) => !outdated.includes(machine));
  const [failureDomain] = (cluster.status?.failureDomains ?? [])
    .flatMap(({ name, controlPlane }) => (controlPlane ? [name] : []))
    .sort((a, b) => countIn(staying, a) - countIn(staying, b) || countIn(all, a) - countIn(all, b));
  await createMachine(
    store,
    propagatedFieldsOf(plane, scope, true),
    { clusterName: cluster.metadata.name, version: plane.spec.version, failureDomain },
    {
      infrastructure: templateContentOf(template),
      bootstrap: {
        kind: 'KubeadmConfig',
        spec: memberConfig(plane.spec.kubeadmConfigSpec ?? {}, all.length > 0),
      },
    },
  );
}

function report(plane: KubeadmControlPlane, blockers: string[], scope: Scope): Promise<unknown> {
  const machines = membersOf(plane, scope);
  const counters = group.countMachines(machines);
  const joined = machines.filter((machine) => machine.status?.nodeRef);
  const initialized = plane.status?.initialization?.controlPlaneInitialized || joined.length > 0;
  const readyReplicas = group.legacyReadyCount(machines);
  const healthy = joined.every((machine) => isTrue(machine, 'EtcdMemberHealthy'));
  const verdict = (type: string, holds: boolean, word = type): Condition =>
    condition(type, holds, holds ? word : `Not${word}`);
  const available = verdict('Available', hasQuorum(joined));
  const [version] = semver.sort(joined.flatMap((machine) => machine.spec.version ?? []));

  return reportStatus(scope.store, plane, {
    ...counters,
    version: version ?? plane.status?.version,
    initialization: initialized ? { controlPlaneInitialized: true } : undefined,
    ...(scope.apiVersion === 'v1beta1' && { ready: readyReplicas > 0 }),
    selector: `${describeLabels({ [CLUSTER_NAME]: scope.cluster.metadata.name })},${CONTROL_PLANE}`,
    conditions: [
      available,
      verdict('Initialized', initialized),
      verdict('CertificatesAvailable', true, 'Available'),
      verdict('EtcdClusterHealthy', healthy, 'Healthy'),
      verdict('ControlPlaneComponentsHealthy', healthy, 'Healthy'),
      group.rollingOut(machines),
      ...group.groupConditions(plane, plane.spec.replicas ?? 1, machines, blockers),
    ],
    legacyConditions: [v1beta1Condition({ ...available, type: 'Ready' }), v1beta1Condition(available)],
    legacyCounters: {
      readyReplicas,
      updatedReplicas: counters.upToDateReplicas,
      unavailableReplicas: machines.length - readyReplicas,
    },
  });
}
