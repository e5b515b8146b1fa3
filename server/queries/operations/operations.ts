import type { z } from 'zod';
import { stringAt } from '@/lib/base/path';
import { CLUSTER } from '@/lib/capi/api';
import type { Operation } from '@/lib/features/operations/operation';
import type { oneOperationSchema, operationQuerySchema } from '@/lib/features/operations/queries';
import {
  toOperationView,
  toUnreadableView,
  type OperationDetail,
  type OperationView,
  type Sight,
} from '@/lib/features/operations/view';
import { clusterKey, isLocal } from '@/lib/kube/cluster-ref';
import { hasData, worstState, type DataState } from '@/lib/kube/data-state';
import { RequestError, toListing, type Listing, type ListShape } from '@/lib/kube/listing';
import type { Session } from '@/server/fleet/session';
import { recordName, type OperationRecord } from '@/server/readers/operation-record';
import { consoleClient, LEASE, readOperations, stateNamespaceOf } from '@/server/readers/operations';
import { PODS } from '@/server/readers/pod-watch';
import { wholeObjects } from '@/server/readers/watches';
import type { Collection } from '@/server/store/store';

/** Twice the term of a Lease, which leaves a successor the time to take it. */
const RUNNER_SILENCE_MS = 30_000;

const SHAPE: ListShape<OperationView> = {
  search: ({ id, title, startedBy, reason, steps }) => [
    id,
    title,
    startedBy,
    reason,
    ...steps.map(({ cluster }) => cluster),
  ],
  sorts: { createdAt: ({ createdAt }) => createdAt, phase: ({ phase }) => phase, type: ({ type }) => type },
  order: (a, b) =>
    Number(!!a.endedAt) - Number(!!b.endedAt) || (b.createdAt ?? '').localeCompare(a.createdAt ?? ''),
};

async function sightOf(
  { fleet, caller }: Session,
  { steps, actor }: Operation,
  clusters: Collection<unknown>,
): Promise<Sight> {
  const isActor = caller.kind !== 'user' || caller.username === actor.username;
  const sees: Sight['sees'] = ({ cluster }) =>
    isLocal(cluster) ? isActor : caller.kind !== 'user' || !!clusters.get(cluster.name, cluster.namespace);
  const detailed = await Promise.all(
    steps
      .filter((step) => step.halt && sees(step))
      .map(async (step) => {
        if (isActor) return step;
        const pods = await fleet.workload(step.cluster).store.read(caller, PODS, { patienceMs: 0 });
        return pods.state.status === 'live' ? step : undefined;
      }),
  );
  return { sees, seesDetails: (step) => detailed.includes(step) };
}

async function readViews(
  session: Session,
  wanted: (record: OperationRecord) => boolean,
): Promise<{ views?: OperationView[]; state: DataState }> {
  const [{ records, state }, clusters] = await Promise.all([
    readOperations(session),
    session.fleet.management.store.read(session.caller, wholeObjects(CLUSTER)),
  ]);
  const views = await Promise.all(
    records.filter(wanted).map(async ({ id, object, operation, distrust }) => {
      if (!operation)
        return clusters.size() > 0 ? toUnreadableView(id, object.metadata.creationTimestamp) : [];
      const view = toOperationView(
        operation,
        distrust,
        await sightOf(session, operation, clusters),
        Date.now(),
      );
      return view.steps.length > 0 ? view : [];
    }),
  );
  const isBlind = clusters.state.status === 'loading' && session.caller.kind === 'user';
  return {
    views: hasData(state) && !isBlind ? views.flat() : undefined,
    state: isBlind ? worstState(state, clusters.state) : state,
  };
}

export async function listOperations(
  session: Session,
  { cluster, only, ...query }: z.infer<typeof operationQuerySchema>,
): Promise<Listing<OperationView>> {
  const { views, state } = await readViews(
    session,
    ({ operation }) => !cluster || !!operation?.steps.some((step) => clusterKey(step.cluster) === cluster),
  );
  const chosen = views
    ?.filter(({ endedAt }) => !only || !endedAt)
    .map((view) =>
      cluster ? { ...view, steps: view.steps.filter((step) => step.cluster === cluster) } : view,
    )
    .filter(({ steps }) => !cluster || steps.length > 0);
  return toListing(chosen, state, query, SHAPE);
}

async function hasRunner(session: Session, { id, createdAt }: OperationView): Promise<boolean | null> {
  try {
    const lease = await consoleClient(session).get({
      ...LEASE,
      name: recordName(id),
      namespace: stateNamespaceOf(session),
    });
    return (
      Date.now() - Date.parse(stringAt(lease, ['spec', 'renewTime']) ?? createdAt ?? '') < RUNNER_SILENCE_MS
    );
  } catch {
    return null;
  }
}

export async function showOperation(
  session: Session,
  { id }: z.infer<typeof oneOperationSchema>,
): Promise<OperationDetail> {
  const { views, state } = await readViews(session, (record) => record.id === id);
  const [view] = views ?? [];
  if (!view)
    throw new RequestError(`There is no operation ${id}.${'reason' in state ? ` ${state.reason}` : ''}`, 404);
  const isRun = !view.endedAt && !view.distrust;
  return {
    ...view,
    namespace: stateNamespaceOf(session),
    hasRunner: isRun ? await hasRunner(session, view) : null,
  };
}
