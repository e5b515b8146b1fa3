import { SIMULATE } from '@/sandbox/annotations';
import { CERTIFICATES_EXPIRY, CONTROL_PLANE, MACHINE_FINALIZER } from '@/sandbox/api/names';
import { type Infrastructure, isProvisioned, type KubeadmConfig, type Machine } from '@/sandbox/api/types';
import { machineConditions, type ObservedMachine } from '@/sandbox/capi/machine-conditions';
import { advanceDeletion } from '@/sandbox/capi/machine-deletion';
import { isOfOldRevision, nodeOf, syncNode } from '@/sandbox/capi/node-sync';
import { type Reconciler, reportStatus, type Scope } from '@/sandbox/capi/reconciler';
import { hasPassed } from '@/sandbox/kube/controller';
import { recordEvent } from '@/sandbox/kube/events';
import { withoutEmpty } from '@/sandbox/kube/json';
import * as meta from '@/sandbox/kube/object';
import type { Store } from '@/sandbox/kube/store';

export const machineReconciler: Reconciler<Machine> = {
  kind: 'Machine',
  finalizer: MACHINE_FINALIZER,
  wakesOn: ['Node', 'Machine', 'KubeadmConfig', 'MachineSet', 'MachineDeployment', 'KubeadmControlPlane'],
  async reconcile(found, scope) {
    const { store, workload, taintGate } = scope;
    const seenAt = Date.parse(meta.annotationOf(found, SIMULATE.markUnseenUntil) ?? '');
    if (seenAt && !hasPassed(seenAt, scope.wakeAt)) return;
    const machine = meta.isDeleting(found) ? found : await link(store, found);
    const vm = store.resolve<Infrastructure>(machine, machine.spec.infrastructureRef);
    let node = nodeOf(workload, machine);
    if (node) {
      const outdated = isOfOldRevision(store, machine);
      node = await workload.update(node, (draft) => syncNode(draft, machine, { outdated, taintGate }));
    }
    if (!meta.isDeleting(machine)) return report(machine, { vm, node, wait: undefined }, scope);

    const startTimes = { ...machine.status?.deletion };
    const wait = await advanceDeletion(machine, node, startTimes, scope);
    if (!wait) return store.removeFinalizer(machine, MACHINE_FINALIZER);
    return report(machine, { vm, node, wait }, scope, withoutEmpty(startTimes));
  },
};

/** Takes control of the machine's two parts, and copies from them what they have produced. */
async function link(store: Store, machine: Machine): Promise<Machine> {
  const config = store.resolve<KubeadmConfig>(machine, machine.spec.bootstrap.configRef);
  const vm = store.resolve<Infrastructure>(machine, machine.spec.infrastructureRef);
  for (const part of [config, vm]) {
    if (!part || meta.controllerOf(part)) continue;
    await store.update<meta.KubeObject>(part, ({ metadata }) => {
      metadata.ownerReferences = [meta.controlledBy(machine)];
    });
  }
  return store.update(machine, ({ spec }) => {
    spec.bootstrap.dataSecretName ??= config?.status?.dataSecretName as string | undefined;
    if (isProvisioned(vm)) spec.providerID = vm?.spec?.providerID;
  });
}

function phaseOf(machine: Machine, joined: boolean): string {
  if (meta.isDeleting(machine)) return 'Deleting';
  if (joined) return 'Running';
  if (machine.spec.providerID) return 'Provisioned';
  return machine.spec.bootstrap.dataSecretName ? 'Provisioning' : 'Pending';
}

function certificatesExpiry(machine: Machine, { store }: Scope): string | undefined {
  if (meta.labelOf(machine, CONTROL_PLANE) === undefined) return undefined;
  const config = store.resolve(machine, machine.spec.bootstrap.configRef) ?? machine;
  const stated =
    meta.annotationOf(machine, CERTIFICATES_EXPIRY) ?? meta.annotationOf(config, CERTIFICATES_EXPIRY);
  return stated && meta.timestamp(Date.parse(stated));
}

async function report(
  machine: Machine,
  around: ObservedMachine,
  scope: Scope,
  deletion?: object,
): Promise<void> {
  const { status, spec } = machine;
  const nodeRef = status?.nodeRef ?? (around.node && { name: around.node.metadata.name });
  const phase = phaseOf(machine, nodeRef !== undefined);
  await reportStatus(scope.store, machine, {
    ...machineConditions(machine, around, scope),
    phase,
    lastUpdated: phase === status?.phase ? status.lastUpdated : meta.timestamp(),
    initialization: withoutEmpty({
      bootstrapDataSecretCreated: spec.bootstrap.dataSecretName ? true : undefined,
      infrastructureProvisioned: spec.providerID ? true : undefined,
    }),
    nodeRef,
    nodeInfo: around.node?.status?.nodeInfo ?? status?.nodeInfo,
    addresses: around.vm?.status?.addresses ?? status?.addresses,
    certificatesExpiryDate: certificatesExpiry(machine, scope),
    deletion,
  });
  if (!nodeRef || status?.nodeRef) return;
  await recordEvent(scope.store, machine, {
    type: 'Normal',
    reason: 'SuccessfulSetNodeRef',
    message: nodeRef.name,
    source: { component: 'machine-controller' },
  });
}
