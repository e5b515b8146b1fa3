import { useLive } from '@/components/data/api';
import { useOptionalCluster } from '@/components/data/url-state';
import { clusterKey, isLocal, LOCAL_CLUSTER, type ClusterRef } from '@/lib/cluster-ref';
import type { Listing } from '@/lib/listing';
import { cleanInput } from '@/lib/text';
import { apiUrl, pageUrl } from '@/lib/urls';
import type { ClusterRow } from '@/lib/views/cluster-row';
import type { GroupRow } from '@/lib/views/group-row';
import type { NodeRow } from '@/lib/views/node-row';
import type { Place } from '@/lib/views/place';
import { PAGE_TITLES, pagesOf } from './pages';

export interface Destination {
  kind: 'Page' | 'Cluster' | 'Group' | 'Node';
  name: string;
  href: string;
  /** Its cluster, unless that is the open one. */
  where?: string;
}

const MOST_OF_A_KIND = 6;

function toDestination({ kind, name, cluster }: Place): Destination {
  const href = kind === 'Group' ? pageUrl.group(cluster, name) : pageUrl.node(cluster, name);
  return { kind, name, href, where: clusterKey(cluster) };
}

/** What matches the text. The server searches, since a cluster may have thousands of nodes. */
export function useDestinations(text: string): { destinations: Destination[]; searching: boolean } {
  const cluster = useOptionalCluster();
  const q = cleanInput(text).toLowerCase();
  const query = { q, limit: MOST_OF_A_KIND };
  const clusters = useLive<Listing<ClusterRow>>(apiUrl.root('clusters', query));
  const groups = useLive<Listing<GroupRow>>(
    cluster && !isLocal(cluster) ? apiUrl.cluster(cluster, ['groups'], query) : undefined,
  );
  const nodes = useLive<Listing<NodeRow>>(cluster && apiUrl.cluster(cluster, ['nodes'], query));
  const elsewhere = useLive<Listing<Place>>(
    apiUrl.root('places', { ...query, except: cluster && clusterKey(cluster) }),
  );

  const named = (kind: Destination['kind'], name: string, href: string): Destination => ({
    kind,
    name,
    href,
  });
  const matches = ({ name }: Destination): boolean => name.toLowerCase().includes(q);
  const within = <Item>(
    items: Item[] | undefined,
    to: (cluster: ClusterRef, item: Item) => Destination,
  ): Destination[] => (cluster && items ? items.map((item) => to(cluster, item)) : []);
  const home = (ref: ClusterRef): Destination => named('Cluster', clusterKey(ref), pageUrl.home(ref));

  const destinations = [
    ...[
      ...within(cluster && pagesOf(cluster), (ref, page) =>
        named('Page', PAGE_TITLES[page], pageUrl.cluster(ref, page)),
      ),
      named('Page', 'Clusters', pageUrl.clusters()),
    ].filter(matches),
    ...within(groups.data?.items, (ref, { name }) => named('Group', name, pageUrl.group(ref, name))),
    ...(clusters.data?.items ?? []).map(home),
    ...[home(LOCAL_CLUSTER)].filter(matches),
    ...within(nodes.data?.items, (ref, { name }) => named('Node', name, pageUrl.node(ref, name))),
    ...(elsewhere.data?.items ?? []).map(toDestination),
  ];
  // Enter takes the first entry, which must never be a leftover of the text before.
  const searching = [clusters, groups, nodes, elsewhere].some(
    (each) => each.isLoading || each.isPlaceholderData,
  );
  return { destinations: searching ? [] : destinations, searching };
}
