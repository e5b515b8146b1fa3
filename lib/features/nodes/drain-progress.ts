/** How a node's drain stands. */
import type { Node } from '@/lib/kube/node';
import type { Pod } from '@/lib/kube/pod';
import { whyItStays } from '@/lib/kube/drain-filters';
import {
  drainStatus,
  isUnderWay,
  type DrainRecord,
  type DrainStatus,
  type RemainingPod,
} from '@/lib/kube/drain-record';

export interface DrainView extends DrainRecord {
  status: DrainStatus;
}

/** Where a drain is, given the pods that it still has to answer for. */
export function phaseWith(pods: RemainingPod[]): DrainRecord['phase'] {
  const any = (state: RemainingPod['state']): boolean => pods.some((pod) => pod.state === state);
  if (any('stopping') || any('held')) return 'draining';
  if (any('failed')) return 'failed';
  return any('left') ? 'incomplete' : 'drained';
}

/**
 * A record outlives an uncordon made with kubectl, so it counts only while the node is cordoned, and "drained"
 * only while no pod is known to have come since.
 */
export function drainOf({ drain, cordoned }: Node, now: number, pods: Pod[] = []): DrainView | undefined {
  if (!drain || !cordoned) return undefined;
  const status = drainStatus(drain, now);
  return status === 'drained' && !pods.every(whyItStays) ? undefined : { ...drain, status };
}

export function isDraining(node: Node, now: number): boolean {
  return isUnderWay(drainOf(node, now)?.status);
}
