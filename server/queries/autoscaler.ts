/** The Cluster Autoscaler's report. It is polled, since a watch would hold every ConfigMap to find one. */
import { clusterKey, type ClusterRef } from '@/lib/cluster-ref';
import { backoffsIn, STATUS_NAME, type Backoff } from '@/lib/diagnosis/autoscaler-status';
import { listAt, stringAt } from '@/lib/kube/path';
import type { Session } from '@/server/auth/session';
import type { Connection } from '@/server/fleet/connection';
import { Refreshing } from '@/server/kube/refreshing';

/** A cluster out of reach must not hold up a page or a form. */
const PATIENCE_MS = 2_000;
/** The autoscaler rewrites its status every few seconds. */
const STATUS_LIFE_MS = 15 * 60_000;
const POLL_MS = 5_000;

function isCurrent(configMap: unknown): boolean {
  const updated = stringAt(configMap, [
    'metadata',
    'annotations',
    'cluster-autoscaler.kubernetes.io/last-updated',
  ]);
  // Go prints "2025-01-02 03:04:05.678 +0000 UTC". A time that cannot be read is no evidence against it.
  return !(Date.now() - Date.parse(updated?.replace(/ [A-Z]+$/, '') ?? '') > STATUS_LIFE_MS);
}

/** The current reports in the cluster and beside it, each `undefined` when that cannot be seen. */
export async function readAutoscalerReports(
  { fleet, caller }: Session,
  cluster: ClusterRef,
): Promise<{ inside?: unknown[]; beside?: unknown[] }> {
  const reportsIn = ({ api }: Connection, path: string): Promise<unknown[] | undefined> => {
    const query = { fieldSelector: `metadata.name=${STATUS_NAME}` };
    const request = api
      .as(caller)
      .request({ method: 'GET', path, query, signal: AbortSignal.timeout(PATIENCE_MS) });
    return request.then(
      ({ body }) => listAt(body, ['items']).filter(isCurrent),
      () => undefined,
    );
  };
  const [inside, beside] = await Promise.all([
    reportsIn(fleet.workload(cluster), '/api/v1/configmaps'),
    reportsIn(fleet.management, `/api/v1/namespaces/${encodeURIComponent(cluster.namespace)}/configmaps`),
  ]);
  return { inside, beside };
}

const POLL_LIFE_MS = 60_000;
const polls = new WeakMap<Session['settings'], Map<string, Refreshing<Backoff[]>>>();

export function readBackoffs(session: Session, cluster: ClusterRef): Promise<Backoff[]> {
  const load = async (): Promise<Backoff[]> => {
    const { inside = [], beside = [] } = await readAutoscalerReports(session, cluster);
    return [
      ...inside.flatMap((report) => backoffsIn(report, 'workload')),
      ...beside.flatMap((report) => backoffsIn(report, 'management')),
    ];
  };
  const ofFleet = polls.get(session.settings) ?? new Map<string, Refreshing<Backoff[]>>();
  const key = JSON.stringify([session.caller, clusterKey(cluster)]);
  const poll = ofFleet.get(key) ?? new Refreshing(load, POLL_MS);
  // A poll holds on to its first request, and through that to the stores which it read.
  if (!ofFleet.has(key)) setTimeout(() => ofFleet.delete(key), POLL_LIFE_MS).unref();
  polls.set(session.settings, ofFleet.set(key, poll));
  return poll.get();
}
