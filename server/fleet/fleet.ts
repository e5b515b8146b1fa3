import { CLUSTER } from '@/lib/capi/api';
import { clusterKey, isLocal, LOCAL_CLUSTER, type ClusterRef } from '@/lib/kube/cluster-ref';
import type { User } from '@/server/kube/caller';
import { KubeError } from '@/server/kube/error';
import { loadContext, type Context } from '@/server/kube/kubeconfig';
import { DEFAULT_TUNING, type Tuning } from '@/server/kube/tuning';
import { linkedAbort } from '@/server/kube/waiting';
import type { Settings } from '@/server/settings';
import type { WatchStore } from '@/server/store/watch-store';
import { connect, type Connection, type OpenConnection, type Scope } from './connection';
import { targetFromSecret } from './kubeconfig-secret';
import { Signals } from './signals';

/** The management cluster and the clusters that it manages. */
export interface Fleet {
  management: Connection;
  contextName: string;
  /** In a pod, the pod's own. */
  contextNamespace: string;
  signals: Pick<Signals, 'round' | 'subscribe'>;
  /** Contacts nobody yet. Trouble shows later, in a collection's state or as a `KubeError`. */
  workload(cluster: ClusterRef): Connection;
  /** Of each running watch, for metrics. */
  figures(): (WatchStore['figures'][number] & { cluster: string })[];
  close(): void;
}

type FleetSettings = Pick<Settings, 'kubeconfigFiles' | 'context' | 'namespace' | 'workloadContexts'>;

/** Throws what `checkKubeconfig` throws. */
export function createFleet(settings: FleetSettings, overrides: Partial<Tuning> = {}): Fleet {
  const tuning = { ...DEFAULT_TUNING, ...overrides };
  const lifetime = linkedAbort();
  const signals = new Signals(tuning.signalMs);
  const fleetContext = { tuning, lifetime: lifetime.signal, signals };
  const load = (name?: string): Context =>
    loadContext(settings.kubeconfigFiles, name, tuning.serviceAccountDirectory);

  /** By name, so that a later `kubectl config use-context` does not move the console to another cluster. */
  function connectContext(
    { name, namespace }: Context,
    scope: Omit<Scope, 'homeNamespaces'>,
  ): OpenConnection {
    const homeNamespaces = scope.clusterApiNamespace ? [scope.clusterApiNamespace, namespace] : [namespace];
    return connect(() => load(name).target, { ...scope, homeNamespaces }, fleetContext);
  }

  const context = load(settings.context);
  const management = connectContext(context, { clusterApiNamespace: settings.namespace });
  const mapped = new Map(Object.entries(settings.workloadContexts).map(([key, name]) => [key, load(name)]));
  /** In the order of their last use. */
  const workloads = new Map<string, OpenConnection>();

  function connectWorkload(cluster: ClusterRef): OpenConnection {
    async function admit(user: User): Promise<void> {
      const question = { verb: 'get', group: CLUSTER.group, resource: 'clusters', ...cluster };
      if (await management.reviews.allows(user, question)) return;
      throw new KubeError(`No permission to get clusters.${CLUSTER.group} ${clusterKey(cluster)}.`, {
        code: 403,
        reason: 'Forbidden',
      });
    }
    const mappedContext = mapped.get(clusterKey(cluster));
    if (mappedContext) return connectContext(mappedContext, { admit });
    return connect(
      () => targetFromSecret(management.client, cluster),
      { admit, homeNamespaces: ['default'] },
      fleetContext,
    );
  }

  function drop(key: string): void {
    workloads.get(key)?.close();
    workloads.delete(key);
  }

  /** One without watches goes first, so that asking for clusters that one may not see closes nobody's store. */
  function makeRoom(): void {
    const entries = [...workloads];
    const [key] = entries.find(([, { watches }]) => watches.idle) ?? entries[0] ?? [];
    if (key && workloads.size >= tuning.openClusters) drop(key);
  }

  const sweeper = setInterval(() => {
    for (const [key, { watches, transport }] of workloads)
      if (watches.idle && Date.now() - transport.lastUsedAt >= tuning.idleMs) drop(key);
  }, tuning.idleMs / 4).unref();

  return {
    management,
    contextName: context.name,
    contextNamespace: context.namespace,
    signals,
    workload(cluster) {
      if (isLocal(cluster)) return management;
      const key = clusterKey(cluster);
      if (!workloads.has(key)) makeRoom();
      const connection = workloads.get(key) ?? connectWorkload(cluster);
      connection.transport.lastUsedAt = Date.now();
      workloads.delete(key);
      workloads.set(key, connection);
      return connection;
    },
    figures: () =>
      [[clusterKey(LOCAL_CLUSTER), management] as const, ...workloads].flatMap(([cluster, { watches }]) =>
        watches.figures.map((each) => ({ cluster, ...each })),
      ),
    close() {
      clearInterval(sweeper);
      lifetime.abort();
      for (const connection of [management, ...workloads.values()]) connection.close();
    },
  };
}
