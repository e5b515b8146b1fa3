import type { KubeadmControlPlane, Machine } from '@/sandbox/api/types';
import { type Scope, setConditions } from '@/sandbox/capi/reconciler';
import { condition, isTrue } from '@/sandbox/kube/conditions';
import { hasPassed } from '@/sandbox/kube/controller';
import { timestamp } from '@/sandbox/kube/object';

export const hasQuorum = (members: Machine[]): boolean =>
  members.filter((machine) => isTrue(machine, 'EtcdMemberHealthy')).length > members.length / 2;

/** Deletes an unhealthy control plane machine if that is safe, and otherwise says on it why not. */
export async function repairMember(
  plane: KubeadmControlPlane,
  machine: Machine,
  machines: Machine[],
  { store, wakeAt }: Scope,
): Promise<void> {
  const mark = async (reason: string, message: string): Promise<void> => {
    await setConditions(store, machine, [condition('OwnerRemediated', false, reason, message)]);
  };
  const refuse = (why: string): Promise<void> =>
    mark('CannotBeRemediated', `KubeadmControlPlane can't remediate this Machine because ${why}`);

  const {
    maxRetry = Infinity,
    retryPeriodSeconds = 0,
    minHealthyPeriodSeconds = 3600,
  } = plane.spec.remediation ?? {};
  const last = plane.status?.lastRemediation;
  const isRetry = last && !hasPassed(Date.parse(last.time) + minHealthyPeriodSeconds * 1000, wakeAt);
  if (isRetry && last.retryCount >= maxRetry) return refuse(`the operation already failed ${maxRetry} times`);
  if (isRetry && !hasPassed(Date.parse(last.time) + retryPeriodSeconds * 1000, wakeAt)) {
    return mark('RemediationDeferred', 'KubeadmControlPlane is waiting for the retry period to pass');
  }
  if (machines.length <= 1) return refuse('the control plane has only one Machine');
  if (!hasQuorum(machines.filter((other) => other !== machine))) {
    return refuse('this could result in etcd losing quorum');
  }

  await mark('MachineDeleting', 'Machine is deleting');
  const retryCount = isRetry ? last.retryCount + 1 : 0;
  await store.updateStatus(plane, {
    lastRemediation: { machine: machine.metadata.name, time: timestamp(), retryCount },
  });
  await store.delete(machine);
}
