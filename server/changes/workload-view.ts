/** What the review needs to know of a workload cluster. It comes from the store, and never waits long. */
import { autoscalingOf } from '@/lib/capi/settings/scaling';
import type { ClusterRef } from '@/lib/cluster-ref';
import { BUDGET, toBudget, type Budget } from '@/lib/foresight/budgets';
import type { Transition } from '@/lib/foresight/transition';
import { toDaemon, type Blind, type Daemon, type WorkloadView } from '@/lib/foresight/view';
import { hasData, type DataState } from '@/lib/kube/data-state';
import type { Session } from '@/server/auth/session';
import { readParents } from '@/server/queries/pod-parents';
import { PODS } from '@/server/queries/pod-watch';
import { NODES } from '@/server/queries/watches';
import type { Watch } from '@/server/store/store';
import { autoscalerRuns } from './surroundings';

const BUDGETS: Watch<Budget> = {
  id: 'budget allowances',
  kind: BUDGET,
  project: toBudget,
};

const DAEMONS: Watch<Daemon> = {
  id: 'daemon demands',
  kind: { group: 'apps', kind: 'DaemonSet' },
  project: toDaemon,
};

/** For a first list only, counted from when it began. */
const PATIENCE = { patienceMs: 5_000 };

function gapIn(state: DataState, noun: string): string | undefined {
  if (state.status === 'live') return undefined;
  if (state.status === 'loading') return `The ${noun} are still being listed. Review again in a moment.`;
  const reason = state.reason.replace(/\.?$/, '.');
  return state.status === 'stale' ? `The cluster is out of reach: ${reason}` : reason;
}

export async function readWorkloadView(
  session: Session,
  cluster: ClusterRef,
  { shifts }: Transition,
): Promise<WorkloadView | Blind> {
  const { caller } = session;
  const { store } = session.fleet.workload(cluster);
  const autoscales = shifts.some(({ after }) => after && autoscalingOf(after.group));
  const [nodes, pods, budgets, daemons, parentOf, runs] = await Promise.all([
    store.read(caller, NODES, PATIENCE),
    store.read(caller, PODS, PATIENCE),
    store.read(caller, BUDGETS, PATIENCE),
    store.read(caller, DAEMONS, PATIENCE),
    readParents(store, caller),
    autoscales ? autoscalerRuns(session, cluster) : false,
  ]);
  const unreadable = pods.unreadable.length > 0 ? 'Some pods could not be read.' : undefined;
  const podGap = gapIn(pods.state, 'pods') ?? gapIn(nodes.state, 'nodes') ?? unreadable;
  // What was known before an outage says little about what a drain will meet.
  const isCurrent = (state: DataState): boolean => hasData(state) && state.status !== 'stale';
  if (!isCurrent(nodes.state) || !isCurrent(pods.state)) return { reason: podGap ?? '' };
  return {
    nodes: nodes.all(),
    podsOn: (node) => pods.by('node', node),
    podsIn: (namespace) => pods.by('namespace', namespace),
    parentOf,
    budgets: budgets.all(),
    daemons: daemons.all(),
    autoscalerRuns: runs,
    gaps: {
      pods: podGap,
      budgets: gapIn(budgets.state, 'budgets'),
      daemons: gapIn(daemons.state, 'DaemonSets'),
    },
  };
}
