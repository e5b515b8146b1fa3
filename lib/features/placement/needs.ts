import { need, type Need } from '@/lib/capi/rights';
import { groupKindOf, NAMESPACE_KIND, type WorkloadId } from './workload';

/** The right that it takes to change the terms of a workload, or without one, of the namespace. */
export function placementNeed(namespace: string, workload?: WorkloadId): Need {
  return workload
    ? need('patch', groupKindOf(workload.kind), workload.name)
    : need('patch', NAMESPACE_KIND, namespace);
}
