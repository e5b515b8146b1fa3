import { z } from 'zod';
import type { ClusterRef } from '@/lib/cluster-ref';
import { diagnoseCluster, withoutRepeats } from '@/lib/diagnosis/cluster';
import { groupKey, type Diagnosis, type DiagnosisListing } from '@/lib/diagnosis/diagnosis';
import { groupBy } from '@/lib/collections';
import { worstState } from '@/lib/kube/data-state';
import { listQuerySchema, toListing, type ListShape } from '@/lib/listing';
import type { Session } from '@/server/auth/session';
import { readFacts } from './diagnosis-facts';

export const diagnosisQuerySchema = listQuerySchema.extend({
  group: z.string().optional(),
  machine: z.string().optional(),
  perGroup: z.coerce
    .number('Give a whole number.')
    .int('Give a whole number.')
    .min(1, 'Give 1 or more.')
    .optional(),
});

export const DIAGNOSIS_SHAPE: ListShape<Diagnosis> = {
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
  const { facts, states, known } = await readFacts(session, cluster, { waitForPods: false });
  const all = known ? diagnoseCluster(facts) : [];
  const chosen = (
    machine ? all.filter(({ machines }) => machines.includes(machine)) : withoutRepeats(all)
  ).filter((diagnosis) => !group || diagnosis.group?.name === group);
  const byGroup = [...groupBy(chosen, (diagnosis) => groupKey(diagnosis.group))];
  const items = byGroup.flatMap(([, own]) => own.slice(0, perGroup));
  const omitted = byGroup.flatMap(([key, own]) =>
    own.length > perGroup ? [[key, own.length - perGroup] as const] : [],
  );
  return {
    ...toListing(known ? items : undefined, worstState(states.groups, states.nodes), query, DIAGNOSIS_SHAPE),
    omitted: Object.fromEntries(omitted),
  };
}
