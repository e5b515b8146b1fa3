import { REVISION } from '@/sandbox/api/names';
import type { Machine, MachineDeployment, MachineSet } from '@/sandbox/api/types';
import { applySet, revisionOf } from '@/sandbox/capi/deployment-sets';
import { countMachines, groupConditions, legacyReadyCount, rollingOut } from '@/sandbox/capi/group-status';
import { whySetIsOutdated } from '@/sandbox/capi/outdated';
import { missingTemplates } from '@/sandbox/capi/preflight';
import * as capi from '@/sandbox/capi/reconciler';
import { nextSizes, rolloutLimitsOf, pausedSizes, type SetSize } from '@/sandbox/capi/rollout';
import { condition, isTrue } from '@/sandbox/kube/conditions';
import { isDeleting, oldestFirst, ownedBy } from '@/sandbox/kube/object';
import { describeLabels } from '@/sandbox/kube/selector';
import type { Store } from '@/sandbox/kube/store';

const FINALIZER = 'cluster.x-k8s.io/machinedeployment';

const setsOf = (store: Store, deployment: MachineDeployment): MachineSet[] =>
  store.childrenOf<MachineSet>(deployment, 'MachineSet').sort(oldestFirst);

function sizeOf(store: Store, set: MachineSet | undefined): SetSize {
  const machines = set ? store.childrenOf<Machine>(set, 'Machine') : [];
  const available = machines.filter((machine) => isTrue(machine, 'Available') && !isDeleting(machine));
  return { wanted: set?.spec.replicas ?? 0, existing: machines.length, available: available.length };
}

export const machineDeploymentReconciler: capi.Reconciler<MachineDeployment> = {
  kind: 'MachineDeployment',
  finalizer: FINALIZER,
  wakesOn: ['Machine', 'MachineSet', 'Template'],
  async reconcile(found, scope) {
    const { store, cluster } = scope;
    if (isDeleting(found)) {
      const sets = setsOf(store, found);
      if (sets.length === 0) return store.removeFinalizer(found, FINALIZER);
      for (const set of sets) await store.delete(set);
      return report(found, [], scope);
    }
    const deployment = await capi.addOwner(store, found, ownedBy(cluster));
    const { spec } = deployment.spec.template;
    for (const reference of [spec.infrastructureRef, spec.bootstrap.configRef]) {
      const template = store.resolve(deployment, reference);
      if (template) await capi.addOwner(store, template, ownedBy(cluster));
    }
    const missing = missingTemplates(store, deployment, spec);
    return report(await roll(deployment, missing.length === 0, scope), missing, scope);
  },
};

async function roll(
  deployment: MachineDeployment,
  mayStart: boolean,
  scope: capi.Scope,
): Promise<MachineDeployment> {
  const { store } = scope;
  const { paused, revisionHistoryLimit = 0 } = deployment.spec;
  const limits = rolloutLimitsOf(deployment);
  const sets = setsOf(store, deployment).filter((set) => !isDeleting(set));
  const current = sets
    .filter((set) => whySetIsOutdated(set, deployment, scope).length === 0)
    .sort((a, b) => (b.spec.replicas ?? 0) - (a.spec.replicas ?? 0))[0];
  if (paused ? sets.length === 0 : !current && !mayStart) return deployment;
  // Cluster API 1.13 fails here, on the MachineSet that it has not made.
  if (paused && !current && scope.apiVersion === 'v1beta2') return deployment;

  const old = sets.filter((set) => set !== current);
  const oldSizes = old.map((set) => sizeOf(store, set));
  const affected = paused ? sets : [current, ...old];
  const sizes = paused
    ? pausedSizes(
        limits,
        sets.map((set) => sizeOf(store, set)),
      )
    : nextSizes(limits, sizeOf(store, current), oldSizes);
  const latest = Math.max(
    current ? revisionOf(current) : revisionOf(deployment),
    ...old.map((set) => revisionOf(set) + 1),
    1,
  );

  for (const [index, set] of affected.entries()) {
    const revision = set && set !== current ? revisionOf(set) : latest;
    await applySet(
      deployment,
      set,
      { replicas: sizes[index] ?? 0, revision, current: set === current },
      scope,
    );
  }
  if (paused && !current) return deployment;

  const emptied = oldSizes.every(({ wanted, existing }) => wanted + existing === 0);
  if (!paused && emptied && sizeOf(store, current).available === limits.desired) {
    for (const set of old.slice(0, Math.max(old.length - revisionHistoryLimit, 0))) await store.delete(set);
  }
  return store.update(deployment, ({ metadata }) => {
    metadata.annotations = { ...metadata.annotations, [REVISION]: `${latest}` };
  });
}

function report(deployment: MachineDeployment, blockers: string[], scope: capi.Scope): Promise<unknown> {
  const { store } = scope;
  const machines = setsOf(store, deployment).flatMap((set) => store.childrenOf<Machine>(set, 'Machine'));
  const counters = countMachines(machines);
  const { availableReplicas, upToDateReplicas } = counters;
  const readyReplicas = legacyReadyCount(machines);
  const { desired, unavailable } = rolloutLimitsOf(deployment);
  const shortfall = `${availableReplicas} available replicas, at least ${desired - unavailable} required`;
  const available =
    availableReplicas >= desired - unavailable
      ? condition('Available', true, 'Available')
      : condition('Available', false, 'NotAvailable', shortfall);
  const compared = scope.apiVersion === 'v1beta1' ? readyReplicas : machines.length;

  return capi.reportStatus(store, deployment, {
    ...counters,
    phase: compared === desired ? 'Running' : compared < desired ? 'ScalingUp' : 'ScalingDown',
    selector: describeLabels(deployment.spec.selector.matchLabels),
    conditions: [
      available,
      rollingOut(machines),
      ...groupConditions(deployment, isDeleting(deployment) ? 0 : desired, machines, blockers),
    ],
    legacyConditions: ['Ready', 'Available'].map((type) =>
      capi.v1beta1Condition({ ...available, type, reason: 'WaitingForAvailableMachines' }),
    ),
    legacyCounters: {
      readyReplicas,
      availableReplicas,
      updatedReplicas: upToDateReplicas,
      unavailableReplicas: Math.max(Math.max(desired, machines.length) - availableReplicas, 0),
    },
  });
}
