/** MachineHealthChecks: which ones watch a group, and what they report. */
import { findCondition } from '@/lib/kube/conditions';
import { scaled } from '@/lib/kube/int-or-percent';
import type { KubeObject, StringMap } from '@/lib/kube/object';
import { numberAt, valueAt } from '@/lib/base/path';
import { selectorMatches } from '@/lib/kube/selector';
import { clusterNameOf, conditionsOf, isKind, LABEL, MACHINE_HEALTH_CHECK } from './api';
import { groupsOf, type Group } from './group';
import { readMetadata } from './settings/home';
import { MACHINE_LABELS } from './settings/node-metadata';
import type { Scope } from './settings/setting';
import type { HealthCheck } from './settings/value-types';

/** The labels that pick out a group's machines and no others. */
export function identityLabels({ role, name, object }: Group): StringMap {
  if (role === 'control-plane') return { [LABEL.controlPlane]: '' };
  return { [role === 'pool' ? LABEL.pool : LABEL.deployment]: object?.metadata.name ?? name };
}

function machineLabels(group: Group): StringMap {
  const { object, cluster, role, name } = group;
  const generated =
    object &&
    readMetadata({ ...group, home: { layout: 'deployment', object, base: ['spec'] } }, MACHINE_LABELS);
  return {
    ...generated,
    ...readMetadata(group, MACHINE_LABELS),
    ...identityLabels(group),
    ...(role === 'control-plane' && { [LABEL.controlPlaneName]: name }),
    [LABEL.cluster]: cluster.metadata.name,
  };
}

function watches(check: KubeObject, group: Group): boolean {
  return (
    isKind(check, MACHINE_HEALTH_CHECK) &&
    check.metadata.namespace === group.cluster.metadata.namespace &&
    clusterNameOf(check) === group.cluster.metadata.name &&
    selectorMatches(valueAt(check, ['spec', 'selector']), machineLabels(group))
  );
}

/** Found by what their selectors match; names mean nothing. */
export function healthChecksOf({ group, objects }: Scope): KubeObject[] {
  return objects.filter((object) => watches(object, group));
}

/** The other groups that a check watches too. */
export function sharedWith(check: KubeObject, { group, objects }: Scope): string[] {
  return groupsOf(group.cluster, objects)
    .filter((other) => (other.name !== group.name || other.kind !== group.kind) && watches(check, other))
    .map(({ name }) => name);
}

export function parseUnhealthyRange(range: string | null): [min: number, max: number] | undefined {
  const match = /^\[(\d+)-(\d+)\]$/.exec(range ?? '');
  return match ? [Number(match[1]), Number(match[2])] : undefined;
}

/** The most machines that may be unhealthy while repair goes on. A percentage rounds down. */
export function unhealthyLimit({ maxUnhealthy, unhealthyRange }: HealthCheck, expected: number): number {
  return parseUnhealthyRange(unhealthyRange)?.[1] ?? scaled(maxUnhealthy ?? '100%', expected, 'down');
}

/** Repair has stopped because `unhealthy` is above the limit, or else below the range. */
export interface RepairSuspension {
  unhealthy: number;
  limit: number;
  range: string | null;
}

export interface HealthCheckStatus {
  expected: number | null;
  healthy: number | null;
  suspension?: RepairSuspension;
}

export function healthCheckStatusOf(object: KubeObject, check: HealthCheck): HealthCheckStatus {
  const expected = numberAt(object, ['status', 'expectedMachines']) ?? null;
  // v1beta1 leaves a zero out.
  const healthy = numberAt(object, ['status', 'currentHealthy']) ?? (expected === null ? null : 0);
  const stopped = findCondition(conditionsOf(object), 'RemediationAllowed')?.status === 'False';
  if (!stopped || expected === null || healthy === null || healthy === expected) return { expected, healthy };
  const [unhealthy, limit] = [expected - healthy, unhealthyLimit(check, expected)];
  // The condition is older than the limit.
  if (unhealthy <= limit && !check.unhealthyRange) return { expected, healthy };
  return { expected, healthy, suspension: { unhealthy, limit, range: check.unhealthyRange } };
}
