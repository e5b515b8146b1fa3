/** What an operation watches of a cluster. */
import type { Observation } from '@/lib/features/operations/standing';
import { isLocal, type ClusterRef } from '@/lib/kube/cluster-ref';
import type { DataState } from '@/lib/kube/data-state';
import { RequestError } from '@/lib/kube/listing';
import { toWorkloadHealth, type WorkloadHealth } from '@/lib/kube/workload-health';
import type { Session } from '@/server/fleet/session';
import type { Watch } from '@/server/store/store';
import { readCluster } from './management';
import { readNodes } from './workload';

const WORKLOADS = ['Deployment', 'StatefulSet', 'DaemonSet'].map((kind): Watch<WorkloadHealth> => ({
  id: `health ${kind}`,
  kind: { group: 'apps', kind },
  project: toWorkloadHealth,
}));

/** `refused` will not pass by itself. */
export interface Blindness {
  cause: 'refused' | 'unreachable';
  reason: string;
}

function outageIn(states: DataState[]): Blindness | undefined {
  const state = states.find(({ status }) => status === 'stale' || status === 'loading');
  return (
    state && {
      cause: 'unreachable',
      reason: 'reason' in state ? state.reason : 'Its objects are still being listed.',
    }
  );
}

/** Nodes and workloads that the caller may not list are done without, as the review has said. */
export async function observe(session: Session, ref: ClusterRef): Promise<Observation | Blindness> {
  try {
    const { view, state } = await readCluster(session, ref);
    if (state.status === 'forbidden') return { cause: 'refused', reason: state.reason };
    const { store } = session.fleet.workload(ref);
    const [{ nodes, state: nodesState }, ...kinds] = await Promise.all([
      readNodes(session, ref),
      ...WORKLOADS.map((watch) => store.read(session.caller, watch)),
    ]);
    const outage = outageIn([state, nodesState, ...kinds.map((kind) => kind.state)]);
    if (outage) return outage;
    if (!view?.machines && !isLocal(ref))
      return { cause: 'refused', reason: 'Its machines cannot be listed.' };
    const { cluster, groups = [], objects = [], machines = [] } = view ?? {};
    return { cluster, groups, objects, machines, nodes, workloads: kinds.flatMap((kind) => kind.all()) };
  } catch (error) {
    if (!(error instanceof RequestError)) throw error;
    return { cause: 'refused', reason: error.message };
  }
}
