/** Settings that are allowed, but deserve a second look. The form and the review both ask. */
import { unhealthyLimit } from '@/lib/capi/health-check';
import type { GroupSettings, HealthCheck } from '@/lib/capi/settings/values';
import type { CountOutsideRange, ZeroUnhealthyLimit } from './kinds';

export function outsideRange(
  replicas: number | null,
  range: GroupSettings['autoscaling'],
  topology: boolean,
): CountOutsideRange | undefined {
  const { min = null, max = null } = range ?? {};
  if (replicas === null || min === null || max === null || min > max) return undefined;
  return replicas < min || replicas > max ? { replicas, min, max, topology } : undefined;
}

export function roundsToZero(check: HealthCheck, machines: number): ZeroUnhealthyLimit | undefined {
  const { maxUnhealthy } = check;
  const rounds = typeof maxUnhealthy === 'string' && machines > 0 && unhealthyLimit(check, machines) === 0;
  return rounds ? { maxUnhealthy, machines } : undefined;
}
