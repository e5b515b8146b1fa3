/** The addresses of the pages. Next.js adds the base path to their links; other addresses carry it themselves. */
import { isLocal, type ClusterRef } from '@/lib/kube/cluster-ref';

export const BASE_PATH = process.env.NODEDECK_BASE_PATH ?? '';

export type Query = Record<string, string | number | undefined>;
export type ClusterPage =
  | 'groups'
  | 'nodes'
  | 'pods'
  | 'templates'
  | 'capacity'
  | 'unidentified'
  | 'resources'
  | 'placement'
  | 'node-config'
  | 'activity';

export function buildUrl(segments: string[], query: Query = {}): string {
  const given = Object.entries(query).filter(([, value]) => value !== undefined && value !== '');
  const search = new URLSearchParams(given.map(([name, value]) => [name, String(value)])).toString();
  return `/${segments.map(encodeURIComponent).join('/')}${search && `?${search}`}`;
}

const clusterSegments = ({ namespace, name }: ClusterRef): string[] => ['clusters', namespace, name];

export const pageUrl = {
  clusters: (): string => buildUrl(['clusters']),
  fleet: (): string => buildUrl(['fleet']),
  operations: (query?: Query): string => buildUrl(['operations'], query),
  operation: (id: string): string => buildUrl(['operations', id]),
  /** Where a cluster opens. Without a Cluster object it has no groups. */
  home: (cluster: ClusterRef): string => pageUrl.cluster(cluster, isLocal(cluster) ? 'nodes' : 'groups'),
  cluster: (cluster: ClusterRef, page: ClusterPage, query?: Query): string =>
    buildUrl([...clusterSegments(cluster), page], query),
  group: (cluster: ClusterRef, group: string, query?: Query): string =>
    buildUrl([...clusterSegments(cluster), 'groups', group], query),
  node: (cluster: ClusterRef, node: string): string => buildUrl([...clusterSegments(cluster), 'nodes', node]),
};

export const SIGN_OUT_URL = `${BASE_PATH}/auth/sign-out`;
