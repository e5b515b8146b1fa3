/** Which group serves a pod, a workload, or the pod spec of a manifest. */
import type { z } from 'zod';
import { describeRank } from '@/lib/features/ranking/wording';
import { isLocal, type ClusterRef } from '@/lib/kube/cluster-ref';
import { worstState } from '@/lib/kube/data-state';
import { schedulerOf } from '@/lib/diagnosis/group-fit';
import { awaitsNode } from '@/lib/kube/pod';
import { RequestError, toListing, type ListQuery, type ListShape } from '@/lib/kube/listing';
import { groupKindOf } from '@/lib/features/placement/workload';
import { rankGroups, type RankedGroup, type Ranking } from '@/lib/features/ranking/rank';
import { withKnownClaims } from '@/lib/features/ranking/subject';
import { nextPodOf, type SchedulingPod } from '@/lib/scheduling/pod';
import type { workloadFitQuerySchema, specFitQuerySchema } from '@/lib/features/ranking/queries';
import type { OnePodListQuery } from '@/lib/features/pods/queries';
import type { Session } from '@/server/fleet/session';
import { readDiagnosisInput, type DiagnosisRead } from '@/server/readers/diagnosis-input';
import { readPod } from '@/server/queries/diagnosis/pod';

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
  { input, states, known }: DiagnosisRead,
  cluster: ClusterRef,
  query: ListQuery,
  pod: SchedulingPod,
): Ranking {
  const ranked =
    input.nodes && (known || isLocal(cluster))
      ? rankGroups(input.groups, input, pod).map(describeRank)
      : undefined;
  return {
    ...toListing(ranked, worstState(...Object.values(states)), query, SHAPE),
    unchecked: schedulerOf(input).unchecked(pod),
    pending: false,
  };
}

export async function rankForPod(
  session: Session,
  cluster: ClusterRef,
  query: OnePodListQuery,
): Promise<Ranking> {
  const { pod, ...read } = await readPod(session, cluster, query);
  return { ...rank(read, cluster, query, pod), pending: awaitsNode(pod) };
}

export async function rankForWorkload(
  session: Session,
  cluster: ClusterRef,
  query: z.infer<typeof workloadFitQuerySchema>,
): Promise<Ranking> {
  const { namespace, kind, name } = query;
  const read = await readDiagnosisInput(session, cluster, { waitForPods: true });
  const workload = await session.fleet
    .workload(cluster)
    .api.as(session.caller)
    .get({ ...groupKindOf(kind), namespace, name });
  if (!workload) throw new RequestError(`There is no ${kind} ${namespace}/${name}.`, 404);
  return rank(read, cluster, query, nextPodOf(workload));
}

export async function rankForSpec(
  session: Session,
  cluster: ClusterRef,
  query: z.infer<typeof specFitQuerySchema>,
): Promise<Ranking> {
  const read = await readDiagnosisInput(session, cluster, { waitForPods: true });
  return rank(read, cluster, query, withKnownClaims(query.spec, read.input.storage));
}
