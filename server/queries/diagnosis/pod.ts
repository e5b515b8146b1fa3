/** Why one pod is stuck. */
import type { ClusterRef } from '@/lib/kube/cluster-ref';
import { toDiagnosisView, type DiagnosisView } from '@/lib/features/diagnosis/diagnosis-view';
import { diagnosePod } from '@/lib/diagnosis/pod';
import { worstState } from '@/lib/kube/data-state';
import { toPod, type Pod } from '@/lib/kube/pod';
import { toListing, type Listing } from '@/lib/kube/listing';
import type { OnePodListQuery } from '@/lib/features/pods/queries';
import type { Session } from '@/server/fleet/session';
import { DIAGNOSIS_SHAPE } from './diagnoses';
import { readDiagnosisInput, type DiagnosisRead } from '@/server/readers/diagnosis-input';
import { getPod } from '@/server/queries/pods/cause';

export async function readPod(
  session: Session,
  cluster: ClusterRef,
  query: OnePodListQuery,
): Promise<DiagnosisRead & { pod: Pod }> {
  const { namespace, pod: name } = query;
  const read = await readDiagnosisInput(session, cluster, { waitForPods: true });
  const stored = read.input.pod(namespace, name);
  if (stored) return { ...read, pod: stored };
  // The store may not have heard of it yet.
  const client = session.fleet.workload(cluster).api.as(session.caller);
  return { ...read, pod: toPod(await getPod(client, namespace, name)) };
}

export async function listPodDiagnoses(
  session: Session,
  cluster: ClusterRef,
  query: OnePodListQuery,
): Promise<Listing<DiagnosisView>> {
  const { input, states, pod } = await readPod(session, cluster, query);
  const diagnoses = diagnosePod(pod, input).map(toDiagnosisView);
  return toListing(diagnoses, worstState(states.nodes, states.pods), query, DIAGNOSIS_SHAPE);
}
