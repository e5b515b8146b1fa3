import type { CachedDiscovery } from '@/server/kube/discovery';
import type { Transport } from '@/server/kube/transport';
import type { Tuning } from '@/server/kube/tuning';

/** The cluster that a store reads, with the console's own identity. */
export interface WatchedCluster {
  transport: Transport;
  discovery: CachedDiscovery;
  tuning: Tuning;
  /** Limits Cluster API's kinds to one namespace. */
  clusterApiNamespace?: string;
  /** Tried when neither a kind nor the namespaces may be listed across the cluster. */
  homeNamespaces: string[];
}
