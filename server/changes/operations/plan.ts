/** From a request to its steps. It asks only the management cluster, so that it is quick for any number of clusters. */
import { hash } from 'node:crypto';
import { uniq, uniqBy } from 'es-toolkit';
import { groupBy } from '@/lib/base/collections';
import { compareNames } from '@/lib/base/text';
import { INFRASTRUCTURE_GROUP } from '@/lib/capi/api';
import { infrastructureRefOf } from '@/lib/capi/group';
import { groupSubject } from '@/lib/features/groups/findings';
import { stepsAwaitingDecision } from '@/lib/features/operations/decisions';
import { groupKeyOf, occupiedGroups } from '@/lib/features/operations/occupied';
import type { Operation } from '@/lib/features/operations/operation';
import { planFleet, type KnownImages } from '@/lib/features/operations/planning/fleet';
import { planMove } from '@/lib/features/operations/planning/move';
import type { OperationPlan, PlannedStep } from '@/lib/features/operations/planning/plan';
import { planRollBack } from '@/lib/features/operations/planning/roll-back';
import { hasEnded, isOver } from '@/lib/features/operations/schedule';
import type { OperationRequest } from '@/lib/features/operations/schemas';
import { closedUntil } from '@/lib/features/operations/window';
import { clusterKey, type ClusterRef } from '@/lib/kube/cluster-ref';
import { RequestError } from '@/lib/kube/listing';
import { blocker, inContext, warning, type Finding } from '@/lib/plan/finding';
import { summariseTemplate } from '@/lib/providers';
import type { Session } from '@/server/fleet/session';
import { isKubeError } from '@/server/kube/error';
import { listImages } from '@/server/readers/images';
import { awaitManagement, type ClusterView } from '@/server/readers/management';
import { isTrusted, type OperationRecord } from '@/server/readers/operation-record';
import { stateNamespaceOf } from '@/server/readers/operations';
import { requireRightTo } from './actor';
import { getOperation, listRecords } from './records';
import { withProposable } from './through-git';

/** Keeps a record far below the 1 MiB of a ConfigMap. */
const MOST_STEPS = 5_000;

export interface NumberedPlan extends OperationPlan {
  steps: (PlannedStep & { index: number })[];
  /** Changes with anything that the operator would have to see again. */
  digest: string;
}

function viewOf(all: ClusterView[], wanted: ClusterRef): ClusterView {
  const key = clusterKey(wanted);
  const view = all.find(({ ref }) => clusterKey(ref) === key);
  if (!view) throw new RequestError(`There is no Cluster ${key}.`, 404);
  if (!view.machines) throw new RequestError(`The machines of ${key} cannot be listed.`, 403);
  return view;
}

/** The images in all machine templates that the caller sees. A provider's catalogue is asked only for a single cluster. */
async function knownImages(
  session: Session,
  all: ClusterView[],
  chosen: ClusterView[],
): Promise<KnownImages> {
  const templates = uniqBy(all, ({ ref }) => ref.namespace)
    .flatMap(({ objects }) => objects)
    .filter(({ apiVersion }) => apiVersion.startsWith(`${INFRASTRUCTURE_GROUP}/`));
  const known: KnownImages = new Map();
  for (const [kind, own] of groupBy(templates, (template) => template.kind)) {
    const images = uniq(own.flatMap((template) => summariseTemplate(template).image ?? []));
    known.set(
      kind,
      images.sort(compareNames).map((value) => ({ value })),
    );
  }
  const [only, ...others] = chosen;
  const kinds =
    others.length > 0
      ? []
      : uniq(only?.groups.flatMap((group) => infrastructureRefOf(group)?.kind ?? []) ?? []);
  for (const kind of kinds)
    if (only)
      known.set(kind, [
        ...(await listImages(session, only.ref, { kind })).options,
        ...(known.get(kind) ?? []),
      ]);
  return known;
}

/** The steps that wait for a person, each with those that follow it in its cluster. One that has written has nothing to review. */
export function continuationOf(operation: Operation): NumberedPlan {
  const awaiting = stepsAwaitingDecision(operation);
  if (hasEnded(operation) || awaiting.length === 0)
    throw new RequestError('The operation does not wait for anybody.');
  const clusters = awaiting
    .filter(({ phase }) => phase === 'pending')
    .map(({ cluster }) => clusterKey(cluster));
  const steps = operation.steps.flatMap((step, index) =>
    !isOver(step) && clusters.includes(clusterKey(step.cluster))
      ? { ...step, index, approval: awaiting.includes(step) ? undefined : step.approval }
      : [],
  );
  const digest = digestOf(
    awaiting.map((step) => [operation.steps.indexOf(step), step.phase === 'pending', step.halt?.kind]),
  );
  return {
    goal: operation.goal,
    steps,
    findings: [],
    images: [],
    window: operation.window,
    hasCanaries: operation.hasCanaries,
    digest,
  };
}

function digestOf(content: unknown): string {
  return hash('sha256', JSON.stringify(content));
}

/** `except` is the operation that this one takes the place of. */
function takenFindings(steps: PlannedStep[], records: OperationRecord[], except?: string): Finding[] {
  const others = records.filter(({ id }) => id !== except);
  const occupied = occupiedGroups(others.flatMap(({ operation }) => operation ?? []));
  const groups = uniqBy(
    steps.flatMap(({ cluster, group }) => (group ? { cluster, group, key: groupKeyOf(cluster, group) } : [])),
    ({ key }) => key,
  );
  return [
    ...groupBy(
      groups,
      ({ key }) => occupied.get(key),
      ({ cluster }) => clusterKey(cluster),
    ),
  ].flatMap(([operation, clusters]) =>
    [...clusters].flatMap(([key, own]) => {
      if (!operation) return [];
      const [{ id, goal }, subjects] = [operation, own.map(({ group }) => groupSubject(group))];
      const isSure = others.some((record) => record.id === id && isTrusted(record));
      return inContext(
        [key],
        isSure
          ? blocker('in-operation/taken', subjects, { id, goal })
          : warning('in-operation/unverified', subjects, { id }),
      );
    }),
  );
}

export async function steerableOperation(session: Session, id: string): Promise<Operation> {
  const operation = await getOperation(session, id);
  if (operation.goal.type === 'drain')
    throw new RequestError('A drain is cancelled on the page of its node.');
  await requireRightTo(session, operation.steps);
  return operation;
}

async function planSteps(
  session: Session,
  request: Exclude<OperationRequest, { type: 'continue' }>,
): Promise<OperationPlan> {
  if (request.type === 'roll-back') return planRollBack(await steerableOperation(session, request.operation));
  const all = await awaitManagement(session);
  const wanted = request.type === 'move-group' ? [request.cluster] : uniqBy(request.clusters, clusterKey);
  const chosen = wanted.map((cluster) => viewOf(all, cluster));
  const facts = request.includeGitOwned ? chosen : await withProposable(session, chosen);
  if (request.type === 'move-group') return planMove(request, facts[0] ?? viewOf(all, request.cluster));
  return planFleet(request, facts, await knownImages(session, all, chosen));
}

export async function planOperation(session: Session, request: OperationRequest): Promise<NumberedPlan> {
  if (request.type === 'continue')
    return continuationOf(await steerableOperation(session, request.operation));
  const plan = await planSteps(session, request);
  const { steps, window } = plan;
  const records = await listRecords(session).catch((error: unknown) => {
    if (!isKubeError(error, 403)) throw error;
    plan.findings.push(
      warning('operations-unknown', [], { namespace: stateNamespaceOf(session), message: error.message }),
    );
    return [];
  });
  const now = Date.now();
  const opensAt = closedUntil(window, now);
  const findings = [
    ...(session.settings.readOnly ? [blocker('read-only', [], {})] : []),
    ...(steps.length > MOST_STEPS
      ? [blocker('invalid/too-many-steps', [], { steps: steps.length, most: MOST_STEPS })]
      : []),
    ...takenFindings(steps, records, request.type === 'roll-back' ? request.operation : undefined),
    ...plan.findings,
    ...(opensAt && opensAt > now + session.settings.approvalTerm * 1000
      ? [warning('window-after-term', [], { opensAt: new Date(opensAt).toISOString() })]
      : []),
  ];
  return {
    ...plan,
    findings,
    steps: steps.map((step, index) => ({ ...step, index })),
    digest: digestOf([
      steps.map(({ machines, ...step }) => step),
      findings.map(({ kind, subjects }) => [kind, subjects]),
    ]),
  };
}
