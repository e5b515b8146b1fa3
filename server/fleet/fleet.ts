import { clusterKey, isLocal, type ClusterRef } from '@/lib/cluster-ref';
import type { TargetSource } from '@/server/kube/access';
import type { KubeApi, KubeClient } from '@/server/kube/api';
import { Client } from '@/server/kube/client';
import { CachedDiscovery } from '@/server/kube/discovery';
import { loadContext, type Context } from '@/server/kube/kubeconfig';
import { Transport } from '@/server/kube/transport';
import { DEFAULT_TUNING, type Tuning } from '@/server/kube/tuning';
import { linkedAbort } from '@/server/kube/waiting';
import type { Settings } from '@/server/settings';
import type { Source } from '@/server/store/source';
import type { Store } from '@/server/store/store';
import { WatchStore } from '@/server/store/watch-store';
import { targetFromSecret } from './kubeconfig-secret';

export interface Connection {
  api: KubeApi;
  store: Store;
}

/** The management cluster and the clusters that it manages. */
export interface Fleet {
  management: Connection;
  contextName: string;
  /** Contacts nobody yet. Trouble shows later, in a collection's state or as a `KubeError`. */
  workload(cluster: ClusterRef): Connection;
  /** Calls back when anything in any store has changed. It keeps no store from going idle: reads do that. */
  subscribe(onChange: () => void): () => void;
  close(): void;
}

interface OpenConnection extends Connection {
  store: WatchStore;
  transport: Transport;
  /** With the console's own identity. */
  client: KubeClient;
}

type FleetSettings = Pick<Settings, 'kubeconfigFiles' | 'context' | 'namespace' | 'workloadContexts'>;
type Scope = Pick<Source, 'clusterApiNamespace' | 'homeNamespaces'>;

/** Throws what `checkKubeconfig` throws. */
export function createFleet(settings: FleetSettings, overrides: Partial<Tuning> = {}): Fleet {
  const tuning = { ...DEFAULT_TUNING, ...overrides };
  const lifetime = linkedAbort();
  const load = (name?: string): Context =>
    loadContext(settings.kubeconfigFiles, name, tuning.serviceAccountDirectory);

  const listeners = new Set<() => void>();
  const signalChange = (): void => listeners.forEach((listener) => listener());

  function connect(target: TargetSource, scope: Scope): OpenConnection {
    const transport = new Transport(target, tuning, lifetime.signal);
    const discovery = new CachedDiscovery(transport, tuning);
    const client = new Client(transport, discovery, tuning.pageSize);
    const store = new WatchStore({ transport, discovery, tuning, ...scope }, lifetime.signal, signalChange);
    return { api: { discovery, as: () => client }, store, transport, client };
  }

  /** By name, so that a later `kubectl config use-context` does not move the console to another cluster. */
  function connectContext({ name, namespace }: Context, clusterApiNamespace?: string): OpenConnection {
    const homeNamespaces = clusterApiNamespace ? [clusterApiNamespace, namespace] : [namespace];
    return connect(() => load(name).target, { clusterApiNamespace, homeNamespaces });
  }

  const context = load(settings.context);
  const management = connectContext(context, settings.namespace);
  const mapped = new Map(Object.entries(settings.workloadContexts).map(([key, name]) => [key, load(name)]));
  const workloads = new Map<string, OpenConnection>();

  function connectWorkload(cluster: ClusterRef): OpenConnection {
    const mappedContext = mapped.get(clusterKey(cluster));
    if (mappedContext) return connectContext(mappedContext);
    return connect(() => targetFromSecret(management.client, cluster), { homeNamespaces: ['default'] });
  }

  const sweeper = setInterval(() => {
    for (const [key, { store, transport }] of workloads) {
      if (!store.idle || Date.now() - transport.lastUsedAt < tuning.idleMs) continue;
      transport.release();
      workloads.delete(key);
    }
  }, tuning.idleMs / 4).unref();

  return {
    management,
    contextName: context.name,
    workload(cluster) {
      if (isLocal(cluster)) return management;
      const connection = workloads.get(clusterKey(cluster)) ?? connectWorkload(cluster);
      connection.transport.lastUsedAt = Date.now();
      workloads.set(clusterKey(cluster), connection);
      return connection;
    },
    subscribe(onChange) {
      listeners.add(onChange);
      return () => listeners.delete(onChange);
    },
    close() {
      clearInterval(sweeper);
      lifetime.abort();
      for (const { transport } of [management, ...workloads.values()]) transport.release();
    },
  };
}
