import { setImmediate as nextTurn } from 'node:timers/promises';
import { noop } from 'es-toolkit';
import { runInSlices, type Steps } from '@/lib/base/steps';
import type { WorkloadView } from '@/lib/foresight/workload-view';
import type { ClusterRef } from '@/lib/kube/cluster-ref';
import { watchedNodeInfo } from '@/lib/scheduling/node-info';
import type { Session } from '@/server/fleet/session';
import { readWorkloadView } from './workload-view';

function* sumLoads({ nodes, podsOn }: WorkloadView): Steps<void> {
  for (const node of nodes) yield void watchedNodeInfo(node, podsOn(node.name)).load();
}

/**
 * While an operator fills in a form, this starts the watches that its review will read, and adds up each node's pods.
 * Whatever goes wrong here, the review meets again and reports.
 */
export function prepareForReview(session: Session, cluster: ClusterRef): void {
  readWorkloadView(session, cluster, { groupChanges: [] })
    .then((view) => ('gap' in view ? undefined : runInSlices(sumLoads(view), nextTurn)))
    .catch(noop);
}
