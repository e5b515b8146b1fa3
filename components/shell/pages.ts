import { isLocal, type ClusterRef } from '@/lib/kube/cluster-ref';
import { pageUrl, type ClusterPage } from '@/lib/api/urls';

/** The pages that are about all clusters. */
export const FLEET_PAGES = [
  { label: 'Clusters', href: pageUrl.clusters() },
  { label: 'Fleet', href: pageUrl.fleet() },
  { label: 'Operations', href: pageUrl.operations() },
];

export const PAGE_TITLES: Record<ClusterPage, string> = {
  groups: 'Node Groups',
  nodes: 'Nodes',
  pods: 'Pods',
  templates: 'InfraMachineTemplates',
  capacity: 'Capacity',
  unidentified: 'Unidentified Nodes',
  'node-config': 'Node Configuration',
  placement: 'Placement',
  resources: 'Custom Resources',
  activity: 'Activity',
};

const NEED_CLUSTER_API: ClusterPage[] = ['groups', 'templates', 'unidentified'];

export function pagesOf(cluster: ClusterRef): ClusterPage[] {
  const pages = Object.keys(PAGE_TITLES) as ClusterPage[];
  return isLocal(cluster) ? pages.filter((page) => !NEED_CLUSTER_API.includes(page)) : pages;
}
