import { CLUSTER } from '@/lib/capi/api';
import { MACHINE_DRAIN_RULE, toDrainRule, type DrainPolicy, type DrainRule } from '@/lib/capi/drain';
import type { ClusterRef } from '@/lib/kube/cluster-ref';
import { worstState, type DataState } from '@/lib/kube/data-state';
import type { Session } from '@/server/fleet/session';
import type { Patience, Watch } from '@/server/store/store';
import { DAEMON_SETS, NAMESPACES, wholeObjects } from './watches';

const DRAIN_RULES: Watch<DrainRule, 'namespace'> = {
  id: 'drain rules',
  kind: MACHINE_DRAIN_RULE,
  project: toDrainRule,
  indexes: { namespace: ({ namespace }) => namespace },
};

const LIVE: DataState = { status: 'live' };

/** `state` is live when nothing is missing that the rules could depend on. */
export async function readDrainPolicy(
  session: Session,
  ref: ClusterRef,
  patience?: Patience,
): Promise<{ policy: DrainPolicy; state: DataState }> {
  const { fleet, caller } = session;
  const [clusters, namespaces, daemonSets] = await Promise.all([
    fleet.management.store.read(caller, wholeObjects(CLUSTER), patience),
    fleet.workload(ref).store.read(caller, NAMESPACES, patience),
    fleet.workload(ref).store.read(caller, DAEMON_SETS, patience),
  ]);
  // Read after the Clusters, whose namespaces are then tried for a person who may list only in some.
  const watched = await fleet.management.store.read(caller, DRAIN_RULES, patience);
  const rules = watched.by('namespace', ref.namespace);
  // Cluster API has had the kind since 1.9.
  const allKnown =
    watched.state.status === 'absent' ||
    (watched.state.status === 'partial' && watched.covers(ref.namespace));
  const selectsNamespaces = rules.some(({ pods }) =>
    pods.some(({ namespaceSelector }) => Object.keys(namespaceSelector ?? {}).length > 0),
  );
  return {
    policy: {
      rules,
      clusterLabels: clusters.get(ref.name, ref.namespace)?.metadata.labels ?? {},
      // The API server puts this label on every namespace.
      namespaceLabels: (name) => namespaces.get(name)?.labels ?? { 'kubernetes.io/metadata.name': name },
      hasDaemonSet: (name, namespace) => !daemonSets.covers(namespace) || !!daemonSets.get(name, namespace),
    },
    state: worstState(allKnown ? LIVE : watched.state, selectsNamespaces ? namespaces.state : LIVE),
  };
}
