import { DEPLOYMENT_NAME, DISABLE_MACHINE_CREATE, SET_NAME } from '@/sandbox/api/names';
import type { Machine, MachineDeployment, MachineSet, Template } from '@/sandbox/api/types';
import { countOf } from '@/sandbox/api/values';
import { awaitsRepair, countMachines, groupConditions, legacyReadyCount } from '@/sandbox/capi/group-status';
import {
  templateContentOf,
  createMachine,
  type PropagatedFields,
  syncLeavingMachine,
  syncMachine,
} from '@/sandbox/capi/machine-factory';
import { isOfOldRevision } from '@/sandbox/capi/node-sync';
import { failedPreflightChecks, missingTemplates } from '@/sandbox/capi/preflight';
import * as capi from '@/sandbox/capi/reconciler';
import { inDeletionOrder } from '@/sandbox/capi/victims';
import { condition } from '@/sandbox/kube/conditions';
import { annotationOf, controllerOf, isDeleting, labelOf } from '@/sandbox/kube/object';
import { describeLabels } from '@/sandbox/kube/selector';
import type { Store } from '@/sandbox/kube/store';

const FINALIZER = 'cluster.x-k8s.io/machineset';

const machinesOf = (store: Store, set: MachineSet): Machine[] => store.childrenOf(set, 'Machine');

export const machineSetReconciler: capi.Reconciler<MachineSet> = {
  kind: 'MachineSet',
  finalizer: FINALIZER,
  wakesOn: ['Machine', 'MachineDeployment', 'KubeadmControlPlane', 'Template'],
  async reconcile(set, scope) {
    const { store } = scope;
    if (isDeleting(set) && machinesOf(store, set).length === 0) return store.removeFinalizer(set, FINALIZER);

    const { metadata, spec } = set.spec.template;
    const deployment = labelOf(set, DEPLOYMENT_NAME);
    const labels = {
      ...metadata?.labels,
      [SET_NAME]: set.metadata.name,
      ...(deployment && { [DEPLOYMENT_NAME]: deployment }),
    };
    const propagated = { owner: set, metadata: { ...metadata, labels }, settings: spec };
    for (const machine of machinesOf(store, set))
      await (isDeleting(machine) ? syncLeavingMachine : syncMachine)(store, propagated, machine);

    const desired = isDeleting(set) ? 0 : (set.spec.replicas ?? 1);
    const preflight = failedPreflightChecks(set, scope);
    const blockers = [...preflight, ...missingTemplates(store, set, spec)];
    await repair(store, set, preflight);

    const machines = machinesOf(store, set);
    const surplus = Math.max(machines.length - desired, 0);
    for (const victim of inDeletionOrder(machines, set.spec.deletion?.order).slice(0, surplus)) {
      await store.delete(victim);
    }
    const mayCreate = blockers.length === 0 && annotationOf(set, DISABLE_MACHINE_CREATE) !== 'true';
    try {
      for (let count = machines.length; mayCreate && count < desired; count++)
        await add(store, set, propagated);
    } finally {
      await report(store, set, desired, blockers);
    }
  },
};

async function add(store: Store, set: MachineSet, propagated: PropagatedFields): Promise<void> {
  const { spec } = set.spec.template;
  const infrastructure = store.resolve<Template>(set, spec.infrastructureRef);
  const bootstrap = store.resolve<Template>(set, spec.bootstrap.configRef);
  if (!infrastructure) return;
  await createMachine(
    store,
    propagated,
    { ...spec, dataSecretName: spec.bootstrap.dataSecretName },
    {
      infrastructure: templateContentOf(infrastructure),
      bootstrap: bootstrap && templateContentOf(bootstrap),
    },
  );
}

/** Deletes the machines that a health check has given up on, as many at once as are allowed. */
async function repair(store: Store, set: MachineSet, preflight: string[]): Promise<void> {
  const unhealthy = machinesOf(store, set).filter(awaitsRepair);
  const deployment = store.resolve<MachineDeployment>(set, controllerOf(set));
  const limit = deployment?.spec.remediation?.maxInFlight;
  const allowed = limit === undefined ? Infinity : countOf(limit, deployment?.spec.replicas ?? 0, Math.ceil);
  let inFlight = unhealthy.filter(isDeleting).length;

  for (const machine of unhealthy.filter((each) => !isDeleting(each))) {
    const mark = (reason: string, message: string): Promise<unknown> =>
      capi.setConditions(store, machine, [condition('OwnerRemediated', false, reason, message)]);
    if (isOfOldRevision(store, machine)) {
      await mark(
        'CannotBeRemediated',
        "Machine won't be remediated because it is pending removal due to rollout",
      );
    } else if (preflight.length > 0) {
      await mark('RemediationDeferred', preflight.join('; '));
    } else if (inFlight >= allowed) {
      await mark(
        'RemediationDeferred',
        'Waiting because there are already too many remediations in progress',
      );
    } else {
      inFlight++;
      await mark('MachineDeleting', 'Machine is deleting');
      await store.delete(machine);
    }
  }
}

function report(store: Store, set: MachineSet, desired: number, blockers: string[]): Promise<unknown> {
  const machines = machinesOf(store, set);
  const counters = countMachines(machines);
  const readyReplicas = legacyReadyCount(machines);
  const direction = machines.length < desired ? 'up' : 'down';
  const resized = condition(
    'Resized',
    machines.length === desired,
    direction === 'up' ? 'ScalingUp' : 'ScalingDown',
    `Scaling ${direction} MachineSet to ${desired} replicas (actual ${machines.length})`,
  );
  const blocked = direction === 'up' && blockers.length > 0;
  const created = condition('MachinesCreated', !blocked, 'PreflightCheckFailed', blockers.join('; '));
  return capi.reportStatus(store, set, {
    ...counters,
    selector: describeLabels(set.spec.selector.matchLabels),
    conditions: groupConditions(set, desired, machines, blockers),
    legacyConditions: [{ ...(blocked ? created : resized), type: 'Ready' }, created, resized].map((each) =>
      capi.v1beta1Condition(each),
    ),
    legacyCounters: {
      readyReplicas,
      availableReplicas: counters.availableReplicas,
      fullyLabeledReplicas: machines.length,
    },
  });
}
