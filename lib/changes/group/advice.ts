/** Sentences about settings that are allowed, but deserve a second look. The form and the review share them. */
import { unhealthyLimit } from '@/lib/capi/health-check';
import type { GroupSettings, HealthCheck } from '@/lib/capi/settings/values';
import { count } from '@/lib/text';

export const NO_AUTOSCALER =
  'No Cluster Autoscaler seems to run for this cluster: it has no current cluster-autoscaler-status ConfigMap. Until one does, the count stays as it is.';

export function outsideRange(
  replicas: number | null,
  range: GroupSettings['autoscaling'],
  topology: boolean,
): string | undefined {
  if (replicas === null || typeof range?.min !== 'number' || range.max === null) return undefined;
  const nearest = Math.min(Math.max(replicas, range.min), range.max);
  if (nearest === replicas || range.min > range.max) return undefined;
  const fact = `The current count, ${replicas}, lies outside the range ${range.min}–${range.max}.`;
  if (topology) return `${fact} Cluster API will move it to ${nearest}.`;
  return replicas < nearest
    ? `${fact} It stays until pods need room, unless the autoscaler runs with --enforce-node-group-min-size.`
    : `${fact} It stays until the autoscaler finds nodes unneeded, and so low a maximum can jam its scale-down.`;
}

export function quorumAdvice(replicas: number): string {
  const tolerated = Math.floor((replicas - 1) / 2);
  const survives = `The etcd quorum survives ${tolerated > 0 ? count(tolerated, 'failure') : 'no failure'}.`;
  if (replicas > 5)
    return `${survives} Five nodes are the most that make sense, and more than three slow etcd.`;
  if (replicas > 3) return `${survives} More than three nodes slow etcd; five are the most that make sense.`;
  return `${survives} Use one node for tests and three for production.`;
}

export function roundsToZero(check: HealthCheck, machines: number): string | undefined {
  const rounds =
    typeof check.maxUnhealthy === 'string' && machines > 0 && unhealthyLimit(check, machines) === 0;
  return rounds
    ? `${check.maxUnhealthy} of ${count(machines, 'machine')} rounds down to zero, so the health check never repairs one.`
    : undefined;
}
