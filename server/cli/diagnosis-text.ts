import { diagnosisQuerySchema } from '@/lib/diagnosis/queries';
import type { ClusterRef } from '@/lib/kube/cluster-ref';
import type { Session } from '@/server/fleet/session';
import { listDiagnoses } from '@/server/queries/diagnosis/diagnoses';
import { readDiagnosisInput } from '@/server/readers/diagnosis-input';

/** For each group of the cluster, why it is stuck and what to do, as indented lines. */
export async function diagnosisLines(
  session: Session,
  cluster: ClusterRef,
): Promise<(group: string) => string[]> {
  // The list does not wait for pods, which a drain's diagnosis needs.
  await readDiagnosisInput(session, cluster, { waitForPods: true });
  const { items } = await listDiagnoses(session, cluster, diagnosisQuerySchema.parse({}));
  return (name) =>
    items
      .filter(({ group }) => group?.name === name)
      .flatMap(({ summary, nextStep }) => [`  ${summary}.`, `  ${nextStep}`]);
}
