// The counters and conditions that everything which owns machines reports alike.
import type { Machine } from '@/sandbox/api/types';
import { bullets, grouped } from '@/sandbox/capi/messages';
import { activity, type Condition, condition, conditionOf, isFalse, isTrue } from '@/sandbox/kube/conditions';
import { isDeleting, type KubeObject } from '@/sandbox/kube/object';

export type Counters = Record<
  'replicas' | 'readyReplicas' | 'availableReplicas' | 'upToDateReplicas',
  number
>;

export function countMachines(machines: Machine[]): Counters {
  const count = (type: string): number => machines.filter((machine) => isTrue(machine, type)).length;
  return {
    replicas: machines.length,
    readyReplicas: count('Ready'),
    availableReplicas: count('Available'),
    upToDateReplicas: count('UpToDate'),
  };
}

const messagesOf = (machines: Machine[], type: string): string =>
  grouped(
    'Machine',
    machines.map((machine) => ({
      name: machine.metadata.name,
      message: conditionOf(machine, type)?.message,
    })),
  );

/** Sums up one condition of the machines, as `${prefix}Ready` or `${prefix}UpToDate`. */
export function summarise(prefix: string, type: 'Ready' | 'UpToDate', machines: Machine[]): Condition {
  const unmet = machines.filter((machine) => conditionOf(machine, type) && !isTrue(machine, type));
  if (unmet.length === 0) return condition(prefix + type, true, machines.length > 0 ? type : 'NoReplicas');
  return unmet.some((machine) => isFalse(machine, type))
    ? condition(prefix + type, false, `Not${type}`, messagesOf(unmet, type))
    : condition(prefix + type, undefined, `${type}Unknown`, messagesOf(unmet, type));
}

export function rollingOut(machines: Machine[]): Condition {
  const outdated = machines.filter((machine) => isFalse(machine, 'UpToDate'));
  const reasons = new Set(
    outdated.flatMap((machine) => conditionOf(machine, 'UpToDate')?.message?.split('\n')),
  );
  const message = [`Rolling out ${outdated.length} not up-to-date replicas`, ...reasons].join('\n');
  return activity('RollingOut', outdated.length > 0, message);
}

export const awaitsRepair = (machine: Machine): boolean =>
  isFalse(machine, 'HealthCheckSucceeded') && isFalse(machine, 'OwnerRemediated');

export function groupConditions(
  group: KubeObject,
  desired: number,
  machines: Machine[],
  blockers: string[] = [],
): Condition[] {
  const change = `from ${machines.length} to ${desired} replicas`;
  const blocked = blockers.length > 0 ? ` is blocked because:\n${bullets(blockers)}` : '';
  const repairing = machines.filter(awaitsRepair);
  return [
    activity('Remediating', repairing.length > 0, messagesOf(repairing, 'OwnerRemediated')),
    activity('ScalingDown', machines.length > desired, `Scaling down ${change}`),
    activity('ScalingUp', machines.length < desired, `Scaling up ${change}${blocked}`),
    summarise('Machines', 'Ready', machines),
    summarise('Machines', 'UpToDate', machines),
    activity(
      'Deleting',
      isDeleting(group),
      `Deleting ${machines.length} Machine${machines.length === 1 ? '' : 's'}`,
    ),
  ];
}

/** v1beta1 counts a machine as ready while its node is, even as it drains. */
export const legacyReadyCount = (machines: Machine[]): number =>
  machines.filter((machine) => isTrue(machine, 'NodeReady')).length;
