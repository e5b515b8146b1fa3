/** Why one pod is stuck. */
import type { z } from 'zod';
import type { ClusterRef } from '@/lib/cluster-ref';
import type { Diagnosis } from '@/lib/diagnosis/diagnosis';
import { diagnosePod } from '@/lib/diagnosis/pod';
import { worstState } from '@/lib/kube/data-state';
import { toPod, type Pod } from '@/lib/kube/pod';
import { listQuerySchema, toListing, type Listing } from '@/lib/listing';
import type { Session } from '@/server/auth/session';
import { DIAGNOSIS_SHAPE } from './diagnoses';
import { readFacts, type FactsRead } from './diagnosis-facts';
import { getPod, podIdSchema } from './pod-cause';

export const podQuerySchema = listQuerySchema.extend(podIdSchema.shape);
export type PodQuery = z.infer<typeof podQuerySchema>;

export async function readPod(
  session: Session,
  cluster: ClusterRef,
  query: PodQuery,
): Promise<FactsRead & { pod: Pod }> {
  const { namespace, pod: name } = query;
  const read = await readFacts(session, cluster, { waitForPods: true });
  const stored = read.facts.pod(namespace, name);
  if (stored) return { ...read, pod: stored };
  // The store may not have heard of it yet.
  const client = session.fleet.workload(cluster).api.as(session.caller);
  return { ...read, pod: toPod(await getPod(client, namespace, name)) };
}

export async function listPodDiagnoses(
  session: Session,
  cluster: ClusterRef,
  query: PodQuery,
): Promise<Listing<Diagnosis>> {
  const { facts, states, pod } = await readPod(session, cluster, query);
  return toListing(diagnosePod(pod, facts), worstState(states.nodes, states.pods), query, DIAGNOSIS_SHAPE);
}
