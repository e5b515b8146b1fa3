import { PRE_DRAIN_HOOK, PRE_TERMINATE_HOOK } from '@/sandbox/api/names';
import type { Machine, Reference } from '@/sandbox/api/types';
import { drain, isUnreachable, volumesToDetach } from '@/sandbox/capi/drain';
import { drainSettingOf } from '@/sandbox/capi/drain-rules';
import type { Scope } from '@/sandbox/capi/reconciler';
import { hasPassed } from '@/sandbox/kube/controller';
import type { Node } from '@/sandbox/kube/core';
import { hasAnnotation, isDeleting, timestamp } from '@/sandbox/kube/object';

/** Cluster API waits 20 seconds. */
const DRAIN_RETRY_MS = 1000;

type DeletionStatus = NonNullable<NonNullable<Machine['status']>['deletion']>;

/** The step at which a deletion waits. */
export interface DeletionWait {
  reason: string;
  message: string;
}

export const hooksOf = (machine: Machine, prefix: string): string[] =>
  Object.keys(machine.metadata.annotations ?? {}).filter((key) => key.startsWith(prefix));

/** Takes a deletion as far as it can go, and notes in `startTimes` when a step began. Undefined means done. */
export async function advanceDeletion(
  machine: Machine,
  node: Node | undefined,
  startTimes: DeletionStatus,
  scope: Scope,
): Promise<DeletionWait | undefined> {
  const tidy = node && !isDeleting(scope.cluster) ? node : undefined;
  const wait =
    (tidy && (await drainAndDetach(machine, tidy, startTimes, scope))) ??
    waitForHooks(machine, PRE_TERMINATE_HOOK, 'WaitingForPreTerminateHook') ??
    (await remove(machine, machine.spec.infrastructureRef, 'WaitingForInfrastructureDeletion', scope)) ??
    (await remove(machine, machine.spec.bootstrap.configRef, 'WaitingForBootstrapDeletion', scope));
  if (!wait && tidy) await scope.workload.delete(tidy);
  return wait;
}

async function drainAndDetach(
  machine: Machine,
  node: Node,
  startTimes: DeletionStatus,
  scope: Scope,
): Promise<DeletionWait | undefined> {
  const hooks = waitForHooks(machine, PRE_DRAIN_HOOK, 'WaitingForPreDrainHook');
  if (hooks) return hooks;
  const timeouts = machine.spec.deletion;

  function isDue(skip: string, clock: keyof DeletionStatus, limitSeconds = 0): boolean {
    if (hasAnnotation(machine, `machine.cluster.x-k8s.io/${skip}`)) return false;
    const started = Date.parse((startTimes[clock] ??= timestamp()));
    return limitSeconds === 0 || !hasPassed(started + limitSeconds * 1000, scope.wakeAt);
  }

  if (isDue('exclude-node-draining', 'nodeDrainStartTime', timeouts?.nodeDrainTimeoutSeconds)) {
    const holding = await drain(scope.workload, node, (pod) => drainSettingOf(pod, machine, scope));
    if (holding) {
      scope.wakeAt(Date.now() + DRAIN_RETRY_MS);
      const message = `Drain not completed yet (started at ${startTimes.nodeDrainStartTime}):\n${holding}`;
      return { reason: 'DrainingNode', message };
    }
  }

  const clock = 'waitForNodeVolumeDetachStartTime';
  const waits = isDue('exclude-wait-for-node-volume-detach', clock, timeouts?.nodeVolumeDetachTimeoutSeconds);
  const attached = waits && !isUnreachable(node) && volumesToDetach(machine, node, scope);
  if (!attached) return undefined;
  const message = `Waiting for Node volumes to be detached (started at ${startTimes[clock]})\n${attached}`;
  return { reason: 'WaitingForVolumeDetach', message };
}

function waitForHooks(machine: Machine, prefix: string, reason: string): DeletionWait | undefined {
  const hooks = hooksOf(machine, prefix).sort();
  if (hooks.length === 0) return undefined;
  return {
    reason,
    message: `Waiting for ${prefix.split('.')[0]} hooks to succeed (hooks: ${hooks.join(',')})`,
  };
}

async function remove(
  machine: Machine,
  reference: Reference | undefined,
  reason: string,
  { store }: Scope,
): Promise<DeletionWait | undefined> {
  const object = store.resolve(machine, reference);
  if (!object) return undefined;
  await store.delete(object);
  return { reason, message: `Waiting for ${object.kind} to be deleted` };
}
