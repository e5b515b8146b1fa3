/** The records of operations. The console reads them in its own name, and whoever shows them must cut them down. */
import { CONFIG_MAP } from '@/lib/kube/config-map';
import type { DataState } from '@/lib/kube/data-state';
import type { GroupKind, KubeObject } from '@/lib/kube/object';
import type { Runtime } from '@/server/fleet/session';
import type { KubeClient } from '@/server/kube/api';
import { readOperationKey } from './operation-key';
import { decodeRecords, OPERATION_LABEL, type OperationRecord } from './operation-record';
import { wholeObjects } from './watches';

export const LEASE: GroupKind = { group: 'coordination.k8s.io', kind: 'Lease' };

export function stateNamespaceOf({ settings, fleet }: Runtime): string {
  return settings.stateNamespace ?? settings.namespace ?? fleet.contextNamespace;
}

export function consoleClient({ fleet }: Runtime): KubeClient {
  return fleet.management.api.as({ kind: 'console' });
}

/** From the watch. */
export async function readOperations(
  runtime: Runtime,
): Promise<{ records: OperationRecord[]; state: DataState }> {
  const only = { namespace: stateNamespaceOf(runtime), labelSelector: OPERATION_LABEL };
  const watch = { ...wholeObjects(CONFIG_MAP), id: 'operations', only };
  const collection = await runtime.fleet.management.store.read({ kind: 'console' }, watch);
  const objects = collection.all();
  const records = objects.length > 0 ? decodeRecords(objects, readOperationKey(runtime.settings)) : [];
  return { records, state: collection.state };
}

/** Afresh: the records and seals of one operation, or of all. */
export function listOperationObjects(runtime: Runtime, id?: string): Promise<KubeObject[]> {
  const labelSelector = id ? `${OPERATION_LABEL}=${id}` : OPERATION_LABEL;
  return consoleClient(runtime).list(CONFIG_MAP, { namespace: stateNamespaceOf(runtime), labelSelector });
}
