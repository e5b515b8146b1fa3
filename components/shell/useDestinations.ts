import { useLive } from '@/components/data/api';
import { useOptionalCluster } from '@/components/data/cluster';
import { groupDialogs } from '@/components/groups/dialog-params';
import { clusterUrl, rootUrl } from '@/lib/api/route-url';
import { clusterKey, isLocal, LOCAL_CLUSTER, type ClusterRef } from '@/lib/kube/cluster-ref';
import { cleanInput } from '@/lib/base/text';
import { pageUrl } from '@/lib/api/urls';
import type { Place } from '@/lib/features/clusters/place';
import type { GroupRow } from '@/lib/features/groups/group-row';
import { FLEET_PAGES, PAGE_TITLES, pagesOf } from './pages';

export interface Destination {
  kind: 'Page' | 'Action' | 'Cluster' | 'Group' | 'Node' | 'Machine';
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

function actionsFor(cluster: ClusterRef | undefined): Destination[] {
  const own = cluster && !isLocal(cluster) ? cluster : undefined;
  const actions = {
    ...(own && {
      'Upgrade cluster': pageUrl.cluster(own, 'groups', { start: 'upgrade' }),
      'Add Worker Node Group': pageUrl.cluster(own, 'groups', { dialog: 'add' }),
    }),
    'Upgrade several clusters': pageUrl.operations({ start: 'upgrade' }),
    'Replace image': pageUrl.operations({ start: 'replace-image' }),
  };
  return Object.entries(actions).map(([name, href]) => ({ kind: 'Action', name, href }));
}

function groupActions(cluster: ClusterRef, groups: GroupRow[]): Destination[] {
  return groups.flatMap((group) =>
    Object.entries(groupDialogs(group)).map(([action, query]) => ({
      kind: 'Action',
      name: `${action} ${group.name}`,
      href: pageUrl.group(cluster, group.name, query),
    })),
  );
}

/** What matches the text. The server searches, since a cluster may have thousands of nodes. */
export function useDestinations(text: string): { destinations: Destination[]; searching: boolean } {
  const cluster = useOptionalCluster();
  const q = cleanInput(text).toLowerCase();
  const query = { q, limit: MOST_OF_A_KIND };
  const clusters = useLive(rootUrl('clusters', query));
  const groups = useLive(cluster && !isLocal(cluster) ? clusterUrl(cluster, 'groups') : undefined);
  const nodes = useLive(cluster && clusterUrl(cluster, 'nodes', { ...query, include: 'machines' }));
  const elsewhere = useLive(rootUrl('places', { ...query, except: cluster && clusterKey(cluster) }));

  const named = (kind: Destination['kind'], name: string, href: string): Destination => ({
    kind,
    name,
    href,
  });
  const matches = ({ name }: Destination): boolean => name.toLowerCase().includes(q);
  const own = groups.data?.items ?? [];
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
      ...FLEET_PAGES.map(({ label, href }) => named('Page', label, href)),
      ...actionsFor(cluster),
    ].filter(matches),
    ...within(own, (ref, { name }) => named('Group', name, pageUrl.group(ref, name)))
      .filter(matches)
      .slice(0, MOST_OF_A_KIND),
    ...(clusters.data?.items ?? []).map(home),
    ...[home(LOCAL_CLUSTER)].filter(matches),
    ...within(nodes.data?.items, (ref, { name, hasNode }) =>
      named(hasNode ? 'Node' : 'Machine', name, pageUrl.node(ref, name)),
    ),
    ...(cluster && q ? groupActions(cluster, own) : []).filter(matches).slice(0, MOST_OF_A_KIND),
    ...(elsewhere.data?.items ?? []).map(toDestination),
  ];
  // Enter takes the first entry, which must never be a leftover of the text before.
  const searching = [clusters, groups, nodes, elsewhere].some(
    (each) => each.isLoading || each.isPlaceholderData,
  );
  return { destinations: searching ? [] : destinations, searching };
}
