import { PAUSED } from '@/sandbox/api/names';
import type { Machine, MachineHealthCheck } from '@/sandbox/api/types';
import { countOf } from '@/sandbox/api/values';
import { healthOf } from '@/sandbox/capi/health-verdict';
import {
  addOwner,
  v1beta1Condition,
  type Reconciler,
  reportStatus,
  setConditions,
} from '@/sandbox/capi/reconciler';
import { type Condition, condition, isFalse } from '@/sandbox/kube/conditions';
import { hasAnnotation, isDeleting, ownedBy } from '@/sandbox/kube/object';
import { matches } from '@/sandbox/kube/selector';

const isHidden = (machine: Machine): boolean =>
  hasAnnotation(machine, PAUSED) || hasAnnotation(machine, 'cluster.x-k8s.io/skip-remediation');

/** Whether repair may go on, and how many more machines may fail before it stops. */
function remediationAllowed(
  check: MachineHealthCheck,
  total: number,
  unhealthy: number,
): [Condition, number] {
  const { unhealthyInRange: range, unhealthyLessThanOrEqualTo: limit = '100%' } =
    check.spec.remediation?.triggerIf ?? {};
  const [least = 0, most = 0] = range?.match(/\d+/g)?.map(Number) ?? [0, countOf(limit, total, Math.floor)];
  if (unhealthy >= least && unhealthy <= most) {
    return [condition('RemediationAllowed', true, 'RemediationAllowed'), most - unhealthy];
  }
  const counts = `total: ${total}, unhealthy: ${unhealthy}`;
  const breach = range
    ? `does not fall within the range (${counts}, unhealthyRange: ${range})`
    : `exceeds maxUnhealthy (${counts}, maxUnhealthy: ${limit})`;
  const message = `Remediation is not allowed, the number of not started or unhealthy machines ${breach}`;
  return [condition('RemediationAllowed', false, 'TooManyUnhealthy', message), 0];
}

export const healthCheckReconciler: Reconciler<MachineHealthCheck> = {
  kind: 'MachineHealthCheck',
  wakesOn: ['Machine', 'Node'],
  async reconcile(found, scope) {
    const { store, cluster } = scope;
    const check = await addOwner(store, found, ownedBy(cluster));
    const targets = store
      .list<Machine>('Machine', check.metadata.namespace)
      .filter(({ spec }) => spec.clusterName === check.spec.clusterName)
      .filter((machine) => matches(check.spec.selector, machine.metadata.labels) && !isHidden(machine))
      .map((machine) => ({ machine, health: healthOf(machine, check.spec, scope) }));
    const healthy = targets.filter(
      ({ machine, health }) => health?.status === 'True' && !isDeleting(machine),
    );
    const [allowed, remediationsAllowed] = remediationAllowed(
      check,
      targets.length,
      targets.length - healthy.length,
    );
    const ownersRepair = allowed.status === 'True' && !check.spec.remediation?.templateRef;

    for (const { machine, health } of targets) {
      if (!health || isDeleting(machine)) continue;
      const conditions = [health];
      if (health.status === 'False' && ownersRepair && !isFalse(machine, 'OwnerRemediated')) {
        conditions.push(
          condition('OwnerRemediated', false, 'WaitingForRemediation', 'Waiting for remediation'),
        );
      }
      await setConditions(
        store,
        machine,
        conditions,
        conditions.map((each) => v1beta1Condition(each)),
      );
    }

    await reportStatus(store, check, {
      conditions: [allowed],
      legacyConditions: [v1beta1Condition(allowed)],
      expectedMachines: targets.length,
      currentHealthy: healthy.length,
      remediationsAllowed,
      targets: targets.length > 0 ? targets.map(({ machine }) => machine.metadata.name).sort() : undefined,
    });
  },
};
