import { codecOf } from './conversion';
import { CLUSTER_NAME } from './names';
import { V1BETA1_MOVES } from './v1beta1';
import { type ApiVersion, type Crd, type CrdVersion, GROUPS } from '@/sandbox/crds/define';
import { valueAt } from '@/sandbox/kube/json';
import { groupOf, type KubeObject, labelOf } from '@/sandbox/kube/object';
import type { Store } from '@/sandbox/kube/store';

export const CRD = 'CustomResourceDefinition';

/** What the simulators share. */
export interface Simulation {
  apiVersion: ApiVersion;
  taintGate: boolean;
  /** The management cluster, with every kind of Cluster API and its providers. */
  store: Store;
  /** By the namespace/name of their Cluster, the nodes and pods of the clusters that have an API server. */
  workloads: Map<string, Store>;
}

export function clusterNameOf(object: KubeObject): string | undefined {
  if (object.kind === 'Cluster') return object.metadata.name;
  return (valueAt(object, 'spec.clusterName') as string | undefined) ?? labelOf(object, CLUSTER_NAME);
}

export const workloadOf = (simulation: Simulation, object: KubeObject): Store | undefined =>
  simulation.workloads.get(`${object.metadata.namespace}/${clusterNameOf(object)}`);

export const isInfrastructure = (store: Store, kind: string, suffix: string): boolean =>
  kind.endsWith(suffix) && groupOf(store.apiVersionOf(kind) ?? '') === GROUPS.infrastructure;

export const storedVersionOf = (crd: Crd): CrdVersion | undefined =>
  crd.spec.versions.find(({ storage }) => storage);

/** Keeps the store following whatever is installed in Cluster API's groups, now or later. */
export function followClusterApi(store: Store): void {
  store.follow({ apiVersion: 'apiextensions.k8s.io/v1', kind: CRD });
  store.onChange((object) => {
    if (object.kind !== CRD) return;
    const { group, names } = (object as Crd).spec;
    if (!Object.values(GROUPS).includes(group)) return;
    if (!store.get(CRD, undefined, object.metadata.name)) return store.unfollow(names.kind);
    const version = storedVersionOf(object as Crd)?.name;
    const moves = version === 'v1beta1' ? V1BETA1_MOVES[names.kind] : undefined;
    store.follow({
      apiVersion: `${group}/${version}`,
      kind: names.kind,
      codec: moves && codecOf(moves, (kind) => store.apiVersionOf(kind)),
      lenient: group === GROUPS.infrastructure,
    });
  });
}
