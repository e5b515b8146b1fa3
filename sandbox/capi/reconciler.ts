// What all of Cluster API's controllers do alike.
import type { Cluster } from '@/sandbox/api/cluster';
import { PAUSED } from '@/sandbox/api/names';
import type { CapiObject, Status } from '@/sandbox/api/types';
import { clusterNameOf, workloadOf, type Simulation } from '@/sandbox/api/simulation';
import { activity, type Condition, mergeConditions } from '@/sandbox/kube/conditions';
import { runController, type WakeAt } from '@/sandbox/kube/controller';
import { hasAnnotation, isDeleting, type KubeObject, type OwnerReference } from '@/sandbox/kube/object';
import type { Store } from '@/sandbox/kube/store';

export interface Scope extends Simulation {
  cluster: Cluster;
  /** The nodes and pods of `cluster`. */
  workload: Store;
  wakeAt: WakeAt;
}

export interface Reconciler<T extends CapiObject> {
  kind: string;
  finalizer?: string;
  /** Changes of kinds that end in one of these words call for another look. */
  wakesOn: string[];
  reconcile(object: T, scope: Scope): Promise<unknown>;
}

/** Objects of a Cluster that has no API server in the sandbox are left exactly as they were written. */
export function runReconciler<T extends CapiObject>(simulation: Simulation, reconciler: Reconciler<T>): void {
  const { store } = simulation;
  const { finalizer } = reconciler;
  runController<T>({
    store,
    owns: (kind) => kind === reconciler.kind,
    wakesOn: {
      stores: [store, ...simulation.workloads.values()],
      kinds: (kind) => kind === 'Cluster' || reconciler.wakesOn.some((ending) => kind.endsWith(ending)),
    },
    async reconcile(found, wakeAt) {
      const workload = workloadOf(simulation, found);
      const cluster = store.get<Cluster>('Cluster', found.metadata.namespace, clusterNameOf(found));
      if (!workload || !cluster) return;
      const pauses = [
        ...(cluster.spec?.paused ? ['Cluster spec.paused is set to true'] : []),
        ...(hasAnnotation(found, PAUSED) ? [`${found.kind} has the ${PAUSED} annotation`] : []),
      ];
      if (pauses.length > 0)
        return setConditions(store, found, [activity('Paused', true, pauses.join(', '))]);
      const unguarded = finalizer && !isDeleting(found) && !found.metadata.finalizers?.includes(finalizer);
      const object = unguarded
        ? await store.update(found, ({ metadata }) => (metadata.finalizers ??= []).push(finalizer))
        : found;
      return reconciler.reconcile(object, { ...simulation, cluster, workload, wakeAt });
    },
  });
}

export function addOwner<T extends KubeObject>(store: Store, object: T, owner: OwnerReference): Promise<T> {
  if (object.metadata.ownerReferences?.some(({ uid }) => uid === owner.uid)) return Promise.resolve(object);
  return store.update(object, ({ metadata }) => (metadata.ownerReferences ??= []).push(owner));
}

/** A condition in the style of v1beta1, which explains only what is wrong. */
export function v1beta1Condition(
  { type, status, reason, message }: Condition,
  severity = 'Warning',
): Condition {
  if (status === 'True') return { type, status };
  return {
    type,
    status,
    reason,
    message: message || undefined,
    severity: status === 'False' ? severity : undefined,
  };
}

function withConditions(
  object: CapiObject,
  current: Condition[],
  older: Condition[],
  counters?: object,
): Status {
  const observed = current.map((each) => ({ ...each, observedGeneration: object.metadata.generation }));
  const before = object.status?.deprecated?.v1beta1;
  const conditions = older.length > 0 ? mergeConditions(before?.conditions, older) : before?.conditions;
  return {
    conditions: mergeConditions(object.status?.conditions, observed),
    deprecated: conditions && { v1beta1: { ...before, ...counters, conditions } },
  };
}

/** Sets conditions on an object whose status is mainly another controller's. */
export function setConditions(
  store: Store,
  object: CapiObject,
  conditions: Condition[],
  legacyConditions: Condition[] = [],
): Promise<unknown> {
  return store.updateStatus(object, withConditions(object, conditions, legacyConditions));
}

export interface ObservedStatus {
  conditions: Condition[];
  legacyConditions?: Condition[];
  legacyCounters?: object;
  [field: string]: unknown;
}

/** Writes the status at the end of a reconcile, which shows that the object is not paused. */
export function reportStatus<T extends CapiObject>(
  store: Store,
  object: T,
  observed: ObservedStatus,
): Promise<T> {
  const { conditions, legacyConditions = [], legacyCounters, ...fields } = observed;
  const status: Status = {
    ...fields,
    ...withConditions(object, [...conditions, activity('Paused', false)], legacyConditions, legacyCounters),
    observedGeneration: object.metadata.generation,
  };
  return store.updateStatus<CapiObject>(object, status) as Promise<T>;
}
