import type { z } from 'zod';
import {
  toDiagnosisView,
  type DiagnosisListing,
  type DiagnosisView,
} from '@/lib/features/diagnosis/diagnosis-view';
import type { ClusterRef } from '@/lib/kube/cluster-ref';
import { diagnoseCluster, withoutRepeats } from '@/lib/diagnosis/cluster';
import { groupKey } from '@/lib/diagnosis/diagnosis';
import { groupBy } from '@/lib/base/collections';
import { worstState } from '@/lib/kube/data-state';
import { toListing, type ListShape } from '@/lib/kube/listing';
import type { diagnosisQuerySchema } from '@/lib/diagnosis/queries';
import type { Session } from '@/server/fleet/session';
import { readDiagnosisInput } from '@/server/readers/diagnosis-input';

export const DIAGNOSIS_SHAPE: ListShape<DiagnosisView> = {
  search: ({ summary, cause, group }) => [summary, cause, group?.name],
  sorts: {
    cause: ({ cause }) => cause,
    group: ({ group }) => group?.name,
    since: ({ since }) => since && Date.parse(since),
  },
};

export async function listDiagnoses(
  session: Session,
  cluster: ClusterRef,
  { group, machine, perGroup = Infinity, ...query }: z.infer<typeof diagnosisQuerySchema>,
): Promise<DiagnosisListing> {
  const { input, states, known } = await readDiagnosisInput(session, cluster, { waitForPods: false });
  const all = known ? diagnoseCluster(input) : [];
  const chosen = (
    machine ? all.filter(({ machines }) => machines.includes(machine)) : withoutRepeats(all)
  ).filter((diagnosis) => !group || diagnosis.group?.name === group);
  const byGroup = [...groupBy(chosen, (diagnosis) => groupKey(diagnosis.group))];
  const items = byGroup.flatMap(([, own]) => own.slice(0, perGroup)).map(toDiagnosisView);
  const omitted = byGroup.flatMap(([key, own]) =>
    own.length > perGroup ? [[key, own.length - perGroup] as const] : [],
  );
  return {
    ...toListing(known ? items : undefined, worstState(states.groups, states.nodes), query, DIAGNOSIS_SHAPE),
    omitted: Object.fromEntries(omitted),
  };
}
