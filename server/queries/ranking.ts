/** Which group serves a pod, a workload, or the pod spec of a manifest. */
import { z } from 'zod';
import { isLocal, type ClusterRef } from '@/lib/cluster-ref';
import { worstState } from '@/lib/kube/data-state';
import { valueAt } from '@/lib/kube/path';
import { awaitsNode, type Pod } from '@/lib/kube/pod';
import { listQuerySchema, RequestError, toListing, type ListQuery, type ListShape } from '@/lib/listing';
import { groupKindOf, podSpecPath, WORKLOAD_KINDS } from '@/lib/placement/workload';
import { rankGroups, type RankedGroup, type Ranking } from '@/lib/ranking/rank';
import { podSpecSchema } from '@/lib/ranking/subject';
import { templateDemands, type Demands } from '@/lib/scheduling/demands';
import type { Session } from '@/server/auth/session';
import { readFacts, type FactsRead } from './diagnosis-facts';
import { readPod, type PodQuery } from './pod-diagnosis';

const SHAPE: ListShape<RankedGroup> = {
  search: ({ group, reasons }) => [group, ...reasons],
  sorts: {
    rank: ({ rank }) => rank ?? Number.MAX_SAFE_INTEGER,
    group: ({ group }) => group,
    fits: ({ fits }) => fits,
    nodes: ({ nodes }) => nodes,
  },
};

function rank(
  { facts, states, known }: FactsRead,
  cluster: ClusterRef,
  query: ListQuery,
  demands: Demands,
  pod?: Pod,
): Ranking {
  const { nodes, podsOn } = facts;
  // A pod that runs already does not stand in its own way.
  const others = podsOn && ((node: string) => podsOn(node).filter(({ uid }) => uid !== pod?.uid));
  const ranked =
    nodes && (known || isLocal(cluster))
      ? rankGroups(facts.groups, { ...facts, nodes, podsOn: others }, demands)
      : undefined;
  return {
    ...toListing(ranked, worstState(...Object.values(states)), query, SHAPE),
    unchecked: demands.unchecked ?? [],
    pending: !!pod && awaitsNode(pod),
  };
}

export async function rankForPod(session: Session, cluster: ClusterRef, query: PodQuery): Promise<Ranking> {
  const { pod, ...read } = await readPod(session, cluster, query);
  return rank(read, cluster, query, pod.demands, pod);
}

export const workloadQuerySchema = listQuerySchema.extend({
  namespace: z.string(),
  kind: z.enum(WORKLOAD_KINDS, `Use one of ${WORKLOAD_KINDS.join(', ')}.`),
  name: z.string(),
});

export async function rankForWorkload(
  session: Session,
  cluster: ClusterRef,
  query: z.infer<typeof workloadQuerySchema>,
): Promise<Ranking> {
  const { namespace, kind, name } = query;
  const read = await readFacts(session, cluster, { waitForPods: true });
  const workload = await session.fleet
    .workload(cluster)
    .api.as(session.caller)
    .get({ ...groupKindOf(kind), namespace, name });
  if (!workload) throw new RequestError(`There is no ${kind} ${namespace}/${name}.`, 404);
  return rank(read, cluster, query, templateDemands(valueAt(workload, podSpecPath(workload))));
}

export const specQuerySchema = listQuerySchema.extend({ spec: podSpecSchema });

export async function rankForSpec(
  session: Session,
  cluster: ClusterRef,
  query: z.infer<typeof specQuerySchema>,
): Promise<Ranking> {
  return rank(
    await readFacts(session, cluster, { waitForPods: true }),
    cluster,
    query,
    templateDemands(query.spec),
  );
}
