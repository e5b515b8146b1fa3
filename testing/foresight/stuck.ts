/** Facts of machines and groups that wait for something. */
import type { Fields } from '@/lib/base/path';
import { CREATED_AT, type GroupFacts, type MachineFacts } from './groups';
import type { ChangeFacts, Scenario } from './scenario';

export const PRE_DRAIN_HOOK = 'pre-drain.delete.hook.machine.cluster.x-k8s.io/snapshot';
export const PRE_TERMINATE_HOOK = 'pre-terminate.delete.hook.machine.cluster.x-k8s.io/backup';

export function deletingAt(reason: string, facts: MachineFacts = {}, message = ''): MachineFacts {
  const condition = { type: 'Deleting', status: 'True', reason, message, lastTransitionTime: CREATED_AT };
  return { deleting: true, conditions: [condition], ...facts };
}

export const AT_HOOK = deletingAt('WaitingForPreDrainHook', { annotations: { [PRE_DRAIN_HOOK]: '' } });

export function drainingFor(pods: string, why: string, facts?: MachineFacts): MachineFacts {
  return deletingAt('DrainingNode', facts, `Drain not completed yet:\n* Pods ${pods}: ${why}`);
}

export const BUDGET_REFUSES = "cannot evict pod as it would violate the pod's disruption budget.";

const UNPROVISIONED: MachineFacts = {
  hasNode: false,
  ready: false,
  conditions: [
    {
      type: 'InfrastructureReady',
      status: 'False',
      reason: 'ProvisioningFailed',
      message: 'no host is free',
    },
  ],
};

/** Three working machines, and a new one that the provider cannot make. */
export const STUCK_ROLLOUT: GroupFacts = {
  name: 'web',
  replicas: 3,
  machines: [{ outdated: true }, { outdated: true }, { outdated: true }, UNPROVISIONED],
};

/** `web-1` stays, and `web-2` is being deleted, under the budget of `shop/db` where it has that pod. */
export function withDeleting(
  machine: MachineFacts,
  change: ChangeFacts,
  facts: Partial<GroupFacts> = {},
): Scenario {
  return {
    groups: [{ name: 'web', machines: [{}, machine], ...facts }],
    workloads: [
      { name: 'db', kind: 'StatefulSet', on: ['web-2'], budgets: [{ allows: 0, spec: { minAvailable: 1 } }] },
    ],
    change,
  };
}

/** `null` removes an annotation. */
export function annotate(machine: string, annotations: Fields): ChangeFacts {
  return { patches: { [`Machine/${machine}`]: { metadata: { annotations } } } };
}
