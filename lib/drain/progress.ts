/** How a node's drain stands, and that in a few words. */
import type { Node } from '@/lib/kube/node';
import type { Pod } from '@/lib/kube/pod';
import { count, nameList } from '@/lib/text';
import { whyItStays } from './filters';
import { drainStatus, isUnderWay, type DrainRecord, type DrainStatus, type RemainingPod } from './record';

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

const HEADLINES: Record<DrainStatus, string> = {
  queued: 'Waiting to be drained',
  draining: 'Draining',
  drained: 'Drained',
  incomplete: 'Not fully drained',
  failed: 'Drain failed',
  cancelled: 'Drain cancelled',
  interrupted: 'Drain interrupted',
};

/** "Draining, blocked by budget shop/payments". */
export function describeDrain({ status, pods }: DrainView): string {
  const headline = HEADLINES[status];
  if (status === 'incomplete') return `${headline}, ${count(pods.length, 'pod')} left`;
  if (status !== 'draining' || pods.length === 0) return headline;
  const budgets = new Set(pods.flatMap(({ namespace, budget }) => (budget ? `${namespace}/${budget}` : [])));
  if (budgets.size > 0) return `${headline}, blocked by budget ${nameList([...budgets], 2)}`;
  const awaited = pods.filter(({ state }) => state === 'stopping' || state === 'held');
  const names = awaited.map(({ namespace, name }) => `${namespace}/${name}`);
  return `${headline}, waiting for ${names.length > 1 ? count(names.length, 'pod') : names.join('')}`;
}
