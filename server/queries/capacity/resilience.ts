import type { z } from 'zod';
import type { resilienceQuerySchema } from '@/lib/features/capacity/queries';
import {
  FAILURE_KINDS,
  type FailureKind,
  type FailureRow,
  type ResilienceListing,
  type SavingRow,
} from '@/lib/features/capacity/view';
import type { ClusterRef } from '@/lib/kube/cluster-ref';
import type { DataState } from '@/lib/kube/data-state';
import { toListing, type Listing, type ListQuery, type ListShape } from '@/lib/kube/listing';
import { qualifiedName } from '@/lib/plan/subject';
import type { Session } from '@/server/fleet/session';
import { readStudy } from './study';

const MOST_IN_ONE_ZONE = 100;

const troubleOf = ({ survives, certain, stranded, losesControlPlane }: FailureRow): number =>
  [!survives, !survives || !certain || losesControlPlane, stranded.some(({ down }) => down)].filter(Boolean)
    .length;

const FAILURES: ListShape<FailureRow> = {
  search: ({ name, stranded }) => [name, ...stranded.map(qualifiedName)],
  sorts: { kind: ({ kind }) => kind, name: ({ name }) => name, survives: ({ survives }) => survives },
  order: (a, b) => troubleOf(b) - troubleOf(a),
};

const SAVINGS: ListShape<SavingRow> = { search: ({ name }) => [name], sorts: { name: ({ name }) => name } };

const whileFilling = (state: DataState, isDone: boolean | undefined): DataState =>
  isDone === false ? { status: 'loading' } : state;

/** The worst first. */
export async function listResilience(
  session: Session,
  cluster: ClusterRef,
  query: z.infer<typeof resilienceQuerySchema>,
): Promise<ResilienceListing> {
  const { study, state } = await readStudy(session, cluster, 'failures');
  const ofKind = (kind: FailureKind | undefined): FailureRow[] | undefined =>
    study?.failures.filter((row) => row.kind === (kind ?? row.kind));
  const counts = FAILURE_KINDS.map((kind) => {
    const checked = ofKind(kind)?.filter(({ survives }) => survives !== null) ?? [];
    return [kind, { checked: checked.length, stranding: checked.filter(({ survives }) => !survives).length }];
  });
  return {
    ...toListing(
      ofKind(query.kind)?.filter((row) => !query.only || troubleOf(row) > 0),
      whileFilling(state, study?.done.failures),
      query,
      FAILURES,
    ),
    counts: Object.fromEntries(counts) as ResilienceListing['counts'],
    oneZone: study?.oneZone.slice(0, MOST_IN_ONE_ZONE) ?? [],
  };
}

export async function listSavings(
  session: Session,
  cluster: ClusterRef,
  query: ListQuery,
): Promise<Listing<SavingRow>> {
  const { study, state } = await readStudy(session, cluster, 'savings');
  return toListing(study?.savings, whileFilling(state, study?.done.savings), query, SAVINGS);
}
