/** What the review needs to know of a workload cluster. It comes from the store, and never waits long. */
import { autoscalingOf } from '@/lib/capi/settings/scaling';
import type { ClusterRef } from '@/lib/kube/cluster-ref';
import { assumedView } from '@/lib/foresight/assumptions';
import type { Transition } from '@/lib/foresight/transition';
import type { DataGap, ListedResource, UnknownWorkloads, WorkloadView } from '@/lib/foresight/workload-view';
import { hasData, type DataState } from '@/lib/kube/data-state';
import type { Session } from '@/server/fleet/session';
import { readDrainPolicy } from './drain-policy';
import { readParents } from './pod-parents';
import { PODS } from './pod-watch';
import { readStorage } from './storage';
import { BUDGETS, DAEMON_SETS, NODES, STATEFUL_SETS } from './watches';
import { autoscalerRuns } from './cluster-traits';

/** For a first list only, counted from when it began. */
const PATIENCE = { patienceMs: 5_000 };

/** For work that nobody watches, and that can wait until the pods of a large cluster are listed. */
export async function awaitWorkloads({ fleet, caller }: Session, cluster: ClusterRef): Promise<void> {
  await fleet.workload(cluster).store.read(caller, PODS, { patienceMs: 180_000 });
}

function gapIn(state: DataState, resource: ListedResource): DataGap | undefined {
  if (state.status === 'live') return undefined;
  if (state.status === 'loading') return { kind: 'loading', resource };
  return { kind: state.status === 'stale' ? 'out-of-reach' : 'not-listed', reason: state.reason };
}

export async function readWorkloadView(
  session: Session,
  cluster: ClusterRef,
  { groupChanges }: Pick<Transition, 'groupChanges'>,
): Promise<WorkloadView | UnknownWorkloads> {
  const { caller } = session;
  const { store } = session.fleet.workload(cluster);
  const autoscales = groupChanges.some(({ after }) => after && autoscalingOf(after.group));
  const [nodes, pods, budgets, daemonSets, statefulSets, { parentOf }, drain, stored, runs] =
    await Promise.all([
      store.read(caller, NODES, PATIENCE),
      store.read(caller, PODS, PATIENCE),
      store.read(caller, BUDGETS, PATIENCE),
      store.read(caller, DAEMON_SETS, PATIENCE),
      store.read(caller, STATEFUL_SETS, PATIENCE),
      readParents(store, caller),
      readDrainPolicy(session, cluster, PATIENCE),
      readStorage(session, cluster, PATIENCE),
      autoscales ? autoscalerRuns(session, cluster) : false,
    ]);
  const unreadable: DataGap | undefined =
    pods.unreadable.length > 0 ? { kind: 'unreadable-pods' } : undefined;
  const podGap = gapIn(pods.state, 'pods') ?? gapIn(nodes.state, 'nodes') ?? unreadable;
  // What was known before an outage says little about what a drain will meet.
  const isCurrent = (state: DataState): boolean => hasData(state) && state.status !== 'stale';
  if (podGap && !(isCurrent(nodes.state) && isCurrent(pods.state))) return { gap: podGap };
  const view: WorkloadView = {
    nodes: nodes.all(),
    podsOn: (node) => pods.by('node', node),
    podsIn: (namespace) => pods.by('namespace', namespace),
    parentOf,
    budgets: budgets.all(),
    daemonSets: daemonSets.all(),
    statefulSets: statefulSets.all(),
    drainPolicy: drain.policy,
    storage: stored.storage,
    namespaces: stored.namespaces,
    autoscalerRuns: runs,
    gaps: {
      pods: podGap,
      budgets: gapIn(budgets.state, 'budgets'),
      daemonSets: gapIn(daemonSets.state, 'DaemonSets'),
      drainRules: gapIn(drain.state, 'drain rules'),
      volumes: gapIn(stored.volumesState, 'volumes'),
    },
  };
  return session.assumed ? assumedView(view, session.assumed) : view;
}
