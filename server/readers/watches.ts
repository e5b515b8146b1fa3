/** What the stores watch, and what they keep of it. */
import { MACHINE } from '@/lib/capi/api';
import { toMachine, type Machine } from '@/lib/capi/machine';
import { toReferrer, type Referrer } from '@/lib/capi/template-use';
import { toDaemonSet, toStatefulSet, type DaemonSet, type StatefulSet } from '@/lib/foresight/workload-view';
import { BUDGET, toBudget, type Budget } from '@/lib/kube/budgets';
import { clusterKey } from '@/lib/kube/cluster-ref';
import { NAMESPACE, toNamespace, type Namespace } from '@/lib/kube/namespace';
import { toNode, type Node } from '@/lib/kube/node';
import type { GroupKind, KubeObject } from '@/lib/kube/object';
import type { Watch } from '@/server/store/store';

export const NODES: Watch<Node, 'providerID'> = {
  id: 'nodes',
  kind: { group: '', kind: 'Node' },
  project: toNode,
  indexes: { providerID: ({ providerID }) => providerID },
};

export const MACHINES: Watch<Machine, 'cluster'> = {
  id: 'machines',
  kind: MACHINE,
  project: toMachine,
  indexes: { cluster: ({ namespace, cluster }) => cluster && clusterKey({ namespace, name: cluster }) },
};

export const NAMESPACES: Watch<Namespace> = { id: 'namespaces', kind: NAMESPACE, project: toNamespace };

export const BUDGETS: Watch<Budget> = {
  id: 'budget allowances',
  kind: BUDGET,
  project: toBudget,
};

export const DAEMON_SETS: Watch<DaemonSet> = {
  id: 'daemon demands',
  kind: { group: 'apps', kind: 'DaemonSet' },
  project: toDaemonSet,
};

export const STATEFUL_SETS: Watch<StatefulSet> = {
  id: 'pod management policies',
  kind: { group: 'apps', kind: 'StatefulSet' },
  project: toStatefulSet,
};

/** For kinds of which a cluster has a handful: the whole object, less the bulk of its field ownership. */
export function wholeObjects({ group, kind }: GroupKind): Watch<KubeObject, 'namespace'> {
  return {
    id: `objects ${group}/${kind}`,
    kind: { group, kind },
    project: ({ metadata: { managedFields, resourceVersion, ...metadata }, ...object }) => ({
      ...object,
      metadata: { ...metadata, managedFields: managedFields?.map(({ manager }) => ({ manager })) },
    }),
    indexes: { namespace: ({ metadata }) => metadata.namespace },
  };
}

export function referrers({ group, kind }: GroupKind): Watch<Referrer> {
  return { id: `referrers ${group}/${kind}`, kind: { group, kind }, project: toReferrer };
}
