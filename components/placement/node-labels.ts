import { createContext, use } from 'react';
import { useLive } from '@/components/data/api';
import { useCluster } from '@/components/data/cluster';
import { clusterUrl } from '@/lib/api/route-url';
import { hasExpressions, type Term } from '@/lib/features/placement/rule';
import { NODE_NAME, type NodeClass } from '@/lib/features/placement/view';

export interface KnownNodes {
  keys: string[];
  /** Missing while the answer does not cover the keys in use, as a count from it would be wrong. */
  classes?: NodeClass[];
  /** Why the nodes cannot be counted, if so. */
  trouble?: string;
}

export const NodesContext = createContext<KnownNodes>({ keys: [] });

export const useNodes = (): KnownNodes => use(NodesContext);

/** The real nodes, through the keys that `terms` use. A key that no node has costs no request. */
export function useNodeLabels(terms: Term[]): KnownNodes {
  const cluster = useCluster();

  const keys = useLive(clusterUrl(cluster, 'node-labels')).data?.keys ?? [];
  const used = new Set(terms.filter(hasExpressions).flatMap((term) => term.map(({ key }) => key)));
  const wanted = [...keys, NODE_NAME].filter((key) => used.has(key));
  const { data, error } = useLive(clusterUrl(cluster, 'node-labels', { keys: wanted.join() }));
  const covered = keys.length > 0 && wanted.every((key) => data?.asked.includes(key));
  return { keys, classes: covered ? data?.items : undefined, trouble: error?.message ?? data?.reason };
}
