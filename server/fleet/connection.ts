/** One API server, with its store, as callers get to use it. */
import type { User } from '@/server/kube/caller';
import type { TargetSource } from '@/server/kube/access';
import { AccessReviews } from '@/server/kube/access-reviews';
import type { KubeApi, KubeClient } from '@/server/kube/api';
import { Client } from '@/server/kube/client';
import { CachedDiscovery } from '@/server/kube/discovery';
import { admittedBy, impersonating } from '@/server/kube/impersonation';
import { Transport } from '@/server/kube/transport';
import type { Tuning } from '@/server/kube/tuning';
import { linkedAbort } from '@/server/kube/waiting';
import { AuthorisedStore } from '@/server/store/authorised-store';
import type { WatchedCluster } from '@/server/store/watched-cluster';
import type { Store } from '@/server/store/store';
import { WatchStore } from '@/server/store/watch-store';
import type { Signals } from './signals';

export interface Connection {
  api: KubeApi;
  store: Store;
}

export interface OpenConnection extends Connection {
  transport: Transport;
  watches: WatchStore;
  reviews: AccessReviews;
  /** With the console's own identity. */
  client: KubeClient;
  /** Ends its watches. Requests under way go on, and later ones still work. */
  close(): void;
}

/** What all connections of a fleet share. */
export interface FleetContext {
  tuning: Tuning;
  lifetime: AbortSignal;
  signals: Signals;
}

export interface Scope extends Pick<WatchedCluster, 'clusterApiNamespace' | 'homeNamespaces'> {
  /** Rejects for a user who may not use this connection at all. */
  admit?: (user: User) => Promise<void>;
}

export function connect(
  target: TargetSource,
  { admit = async () => undefined, ...scope }: Scope,
  { tuning, lifetime, signals }: FleetContext,
): OpenConnection {
  const transport = new Transport(target, tuning, lifetime);
  const discovery = new CachedDiscovery(transport, tuning);
  const reviews = new AccessReviews(transport, tuning.rightsMs);
  const watching = linkedAbort(lifetime);
  const watches = new WatchStore(
    { transport, discovery, tuning, ...scope },
    watching.signal,
    (kind, namespace) => signals.note(store, kind, namespace),
  );
  const store: AuthorisedStore = new AuthorisedStore({
    watches,
    discovery,
    reviews,
    admit,
    sightMs: Math.ceil(tuning.rightsMs / 8),
  });
  const client = new Client(transport, discovery, tuning.pageSize);
  const clientOf = (user: User): KubeClient =>
    admittedBy(() => admit(user), new Client(impersonating(transport, user), discovery, tuning.pageSize));
  return {
    api: { discovery, as: (caller) => (caller.kind === 'user' ? clientOf(caller) : client) },
    store,
    transport,
    watches,
    reviews,
    client,
    close() {
      watching.abort();
      transport.release();
    },
  };
}
