import type { ClusterSnapshot } from '@/lib/capi/snapshot';
import type { ClusterRef } from '@/lib/cluster-ref';
import { hasData } from '@/lib/kube/data-state';
import { listAt, stringAt } from '@/lib/kube/path';
import type { Session } from '@/server/auth/session';
import type { Connection } from '@/server/fleet/fleet';
import { NODES } from '@/server/queries/watches';

/** A cluster out of reach must not hold up a form. */
const PATIENCE_MS = 2_000;
/** The autoscaler rewrites its status every few seconds. */
const STATUS_LIFE_MS = 15 * 60_000;

function isCurrent(configMap: unknown): boolean {
  const updated = stringAt(configMap, [
    'metadata',
    'annotations',
    'cluster-autoscaler.kubernetes.io/last-updated',
  ]);
  // Go prints "2025-01-02 03:04:05.678 +0000 UTC". A time that cannot be read is no evidence against it.
  return !(Date.now() - Date.parse(updated?.replace(/ [A-Z]+$/, '') ?? '') > STATUS_LIFE_MS);
}

/** Whether a Cluster Autoscaler reports on the cluster; `undefined` when that cannot be seen. */
export async function autoscalerRuns(
  { fleet, caller }: Session,
  cluster: ClusterRef,
): Promise<boolean | undefined> {
  const reportsTo = async ({ api }: Connection, path: string): Promise<boolean | undefined> => {
    const query = { fieldSelector: 'metadata.name=cluster-autoscaler-status' };
    const request = api
      .as(caller)
      .request({ method: 'GET', path, query, signal: AbortSignal.timeout(PATIENCE_MS) });
    return request.then(
      ({ body }) => listAt(body, ['items']).some(isCurrent),
      () => undefined,
    );
  };
  const [inside, beside] = await Promise.all([
    reportsTo(fleet.workload(cluster), '/api/v1/configmaps'),
    reportsTo(fleet.management, `/api/v1/namespaces/${encodeURIComponent(cluster.namespace)}/configmaps`),
  ]);
  return beside || inside;
}

/** A cluster manages itself when its machines are the management cluster's own nodes. */
export async function managesItself(
  { fleet, caller }: Session,
  { machines }: ClusterSnapshot,
): Promise<boolean | undefined> {
  const nodes = await fleet.management.store.read(caller, NODES);
  if (!hasData(nodes.state)) return undefined;
  return machines.some(({ providerID }) => providerID && nodes.by('providerID', providerID).length > 0);
}
