/** What the editor of terms asks for: the terms as they are now, the nodes' labels and the groups to pin to. */
import type { z } from 'zod';
import { membersOf } from '@/lib/capi/members';
import { joinTraits, keptTraits } from '@/lib/capi/node-traits';
import { ROLE_PREFIX } from '@/lib/capi/settings/node-metadata';
import { describeUnreadable } from '@/lib/features/placement/wording';
import type { ClusterRef } from '@/lib/kube/cluster-ref';
import { freshnessOf, toListing, type Listing, type ListQuery } from '@/lib/kube/listing';
import { pinsFor, type Pin } from '@/lib/features/placement/pin';
import { ownOf, without } from '@/lib/features/placement/place';
import { NO_RULE } from '@/lib/features/placement/rule';
import { namespaceRecordOf, readable, UNREADABLE } from '@/lib/features/placement/stored';
import { NODE_NAME, type NodeClass, type NodeLabels, type Terms } from '@/lib/features/placement/view';
import { groupKindOf, NAMESPACE_KIND, toWorkload } from '@/lib/features/placement/workload';
import { compareNames } from '@/lib/base/text';
import type { termsQuerySchema, nodeLabelsQuerySchema } from '@/lib/features/placement/queries';
import { objectSubject, subjectFor } from '@/lib/plan/subject';
import type { Session } from '@/server/fleet/session';
import { missingWorkload, readNamespace } from '@/server/readers/placement';
import { readCluster } from '@/server/readers/management';
import { readNodes } from '@/server/readers/workload';

/** Read afresh, so that a form never opens on terms that a watch has yet to hear are gone. */
export async function readTerms(
  { fleet, caller }: Session,
  cluster: ClusterRef,
  { namespace, kind, name }: z.infer<typeof termsQuerySchema>,
): Promise<Terms> {
  const client = fleet.workload(cluster).api.as(caller);
  const record = namespaceRecordOf(await readNamespace(client, namespace));
  const terms: Terms = {
    namespace: readable(record)?.scheduling ?? NO_RULE,
    notice:
      record === UNREADABLE
        ? describeUnreadable([subjectFor(NAMESPACE_KIND.kind, { name: namespace })])
        : undefined,
  };
  if (!kind || !name) return terms;

  const object = await client.get({ ...groupKindOf(kind), name, namespace });
  if (!object) throw missingWorkload(namespace, { kind, name });
  const workload = toWorkload(object);
  const { scheduling, converted } = ownOf(workload);
  return {
    ...terms,
    workload: { own: scheduling, nodeSelector: without(workload.nodeSelector, converted) },
    ...(workload.record === UNREADABLE && { notice: describeUnreadable([objectSubject(object)]) }),
  };
}

/** The browser counts matches as the operator types. Through a few keys, 5,000 nodes are a few classes. */
export async function listNodeLabels(
  session: Session,
  cluster: ClusterRef,
  { keys: asked }: z.infer<typeof nodeLabelsQuerySchema>,
): Promise<NodeLabels> {
  const { nodes, state } = await readNodes(session, cluster);
  const classes = new Map<string, NodeClass>();
  const keys = new Set<string>();
  for (const node of nodes?.all() ?? []) {
    for (const key of Object.keys(node.labels)) keys.add(key);
    const labels = Object.fromEntries(Object.entries(node.labels).filter(([key]) => asked.includes(key)));
    const name = asked.includes(NODE_NAME) ? node.name : '';
    const id = JSON.stringify([name, labels]);
    classes.set(id, { name, labels, count: (classes.get(id)?.count ?? 0) + 1 });
  }
  return {
    items: [...classes.values()],
    total: nodes ? classes.size : null,
    asked,
    keys: [...keys].sort(compareNames),
    ...freshnessOf(state),
  };
}

export async function listPins(
  session: Session,
  cluster: ClusterRef,
  query: ListQuery,
): Promise<Listing<Pin>> {
  const [{ view, state }, { nodes }] = await Promise.all([
    readCluster(session, cluster),
    readNodes(session, cluster),
  ]);
  const groups = view?.groups.map((group) => {
    const scope = { group, objects: view.objects };
    const { labels, taints } = joinTraits(scope);
    return {
      name: group.name,
      // kubeadm gives the control plane its role, so no template names it.
      labels: group.role === 'control-plane' ? { [ROLE_PREFIX + group.role]: '', ...labels } : labels,
      taints: keptTraits(scope).taints,
      joinTaints: taints,
      nodes: membersOf(group, view.machines ?? [], nodes).flatMap(({ node }) => node ?? []),
    };
  });
  return toListing(groups && pinsFor(groups), state, query, {
    search: ({ group }) => [group],
    sorts: { group: ({ group }) => group },
  });
}
