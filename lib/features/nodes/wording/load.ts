import { formatAmount } from '@/lib/kube/quantity';
import type { Load, Measure } from '@/lib/features/nodes/load';

export const MEASURE_LABELS: Record<Measure, string> = {
  cpu: 'CPU',
  memory: 'Memory',
  gpus: 'GPUs',
  pods: 'Pods',
};

export function formatShare(share: number): string {
  return `${Math.round(share * 100)}%`;
}

/** "1.5 of 8". */
export function describeLoad({ requested, allocatable }: Load, measure: Measure): string {
  const amount = requested ? formatAmount(measure, requested[measure]) : 'unknown';
  return `${amount} of ${formatAmount(measure, allocatable[measure])}`;
}
