/** A drain's progress. */
import { uniq } from 'es-toolkit';
import { count, nameList } from '@/lib/base/text';
import type { EvictionRisk } from '@/lib/kube/drain-filters';
import type { DrainStatus } from '@/lib/kube/drain-record';
import type { DrainView } from '@/lib/features/nodes/drain-progress';
import { EVICTION_COSTS } from './phrases';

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
  const budgets = uniq(pods.flatMap(({ namespace, budget }) => (budget ? `${namespace}/${budget}` : [])));
  if (budgets.length > 0) return `${headline}, blocked by budget ${nameList(budgets, 2)}`;
  const awaited = pods.filter(({ state }) => state === 'stopping' || state === 'held');
  const names = awaited.map(({ namespace, name }) => `${namespace}/${name}`);
  return `${headline}, waiting for ${names.length > 1 ? count(names.length, 'pod') : names.join('')}`;
}

/** Why a drain leaves a pod on its node. The drain's record stores this beside the API server's own reasons. */
export function describeRisks(risks: EvictionRisk[]): string {
  return `It would ${risks.map((risk) => EVICTION_COSTS[risk]).join(' and ')}.`;
}
