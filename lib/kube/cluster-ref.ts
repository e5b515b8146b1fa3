/** A Cluster object, by its namespace and name on the management cluster. */
export interface ClusterRef {
  namespace: string;
  name: string;
}

/** The cluster that the kubeconfig points at, whether or not a Cluster object describes it. */
export const LOCAL_CLUSTER: ClusterRef = { namespace: '-', name: 'local' };

export function clusterKey({ namespace, name }: ClusterRef): string {
  return `${namespace}/${name}`;
}

export function isLocal(cluster: ClusterRef): boolean {
  return clusterKey(cluster) === clusterKey(LOCAL_CLUSTER);
}

export function parseClusterKey(key: string): ClusterRef {
  const [namespace = '', name = ''] = key.split('/');
  return { namespace, name };
}
