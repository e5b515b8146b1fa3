/** What the editor of terms asks for: the terms as they are now, the nodes' labels and the groups to pin to. */
import { z } from 'zod';
import { membersOf } from '@/lib/capi/members';
import { joinTraits, keptTraits } from '@/lib/capi/node-traits';
import { ROLE_PREFIX } from '@/lib/capi/settings/node-metadata';
import type { ClusterRef } from '@/lib/cluster-ref';
import { freshnessOf, toListing, type Listing, type ListQuery } from '@/lib/listing';
import { pinsFor, type Pin } from '@/lib/placement/pin';
import { ownOf, without } from '@/lib/placement/place';
import { NO_RULE } from '@/lib/placement/rule';
import { namespaceRecordOf, readable, UNREADABLE, unreadableNotice } from '@/lib/placement/stored';
import { NODE_NAME, type NodeClass, type NodeLabels, type Terms } from '@/lib/placement/view';
import { groupKindOf, labelOf, toWorkload, WORKLOAD_KINDS } from '@/lib/placement/workload';
import { compareNames } from '@/lib/text';
import type { Session } from '@/server/auth/session';
import { missingWorkload, readNamespace } from '@/server/changes/placement-scene';
import { readCluster } from './management';
import { readNodes } from './workload';

export const termsQuerySchema = z
  .object({
    namespace: z.string(),
    kind: z.enum(WORKLOAD_KINDS, `Give one of ${WORKLOAD_KINDS.join(', ')}.`).optional(),
    name: z.string().optional(),
  })
  .refine(
    ({ kind, name }) => !kind === !name,
    'Give both kind and name for a workload, and neither for the namespace.',
  );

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
    notice: record === UNREADABLE ? unreadableNotice(`namespace ${namespace}`) : undefined,
  };
  if (!kind || !name) return terms;

  const object = await client.get({ ...groupKindOf(kind), name, namespace });
  if (!object) throw missingWorkload(namespace, { kind, name });
  const workload = toWorkload(object);
  const { scheduling, converted } = ownOf(workload);
  return {
    ...terms,
    workload: { own: scheduling, nodeSelector: without(workload.nodeSelector, converted) },
    ...(workload.record === UNREADABLE && { notice: unreadableNotice(labelOf(workload)) }),
  };
}

export const nodeLabelsQuerySchema = z.object({
  keys: z
    .string()
    .default('')
    .transform((keys) => keys.split(',').filter(Boolean)),
});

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
