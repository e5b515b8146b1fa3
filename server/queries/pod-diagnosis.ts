/** Why one pod is stuck. */
import type { z } from 'zod';
import type { ClusterRef } from '@/lib/cluster-ref';
import type { Diagnosis } from '@/lib/diagnosis/diagnosis';
import { diagnosePod } from '@/lib/diagnosis/pod';
import { worstState } from '@/lib/kube/data-state';
import { toPod, type Pod } from '@/lib/kube/pod';
import { listQuerySchema, RequestError, toListing, type Listing } from '@/lib/listing';
import type { Session } from '@/server/auth/session';
import { DIAGNOSIS_SHAPE } from './diagnoses';
import { readFacts, type FactsRead } from './diagnosis-facts';
import { podIdSchema } from './pod-cause';
import { PODS } from './pod-watch';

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
  const object = await client.get({ ...PODS.kind, name, namespace });
  if (!object) throw new RequestError(`The pod ${namespace}/${name} does not exist, or no longer does.`, 404);
  return { ...read, pod: toPod(object) };
}

export async function listPodDiagnoses(
  session: Session,
  cluster: ClusterRef,
  query: PodQuery,
): Promise<Listing<Diagnosis>> {
  const { facts, states, pod } = await readPod(session, cluster, query);
  return toListing(diagnosePod(pod, facts), worstState(states.nodes, states.pods), query, DIAGNOSIS_SHAPE);
}
