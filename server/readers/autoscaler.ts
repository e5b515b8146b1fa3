/** The Cluster Autoscaler's report. It is polled, since a watch would hold every ConfigMap to find one. */
import { LRUCache } from 'lru-cache';
import { oncePer } from '@/lib/base/collections';
import { clusterKey, type ClusterRef } from '@/lib/kube/cluster-ref';
import { readManagement } from './management';
import {
  backoffsIn,
  nodeGroupId,
  nodeGroupsIn,
  STATUS_NAME,
  type Backoff,
} from '@/lib/diagnosis/autoscaler-status';
import { listAt, stringAt } from '@/lib/base/path';
import type { Session } from '@/server/fleet/session';
import type { Connection } from '@/server/fleet/connection';
import { Refreshing } from '@/server/kube/refreshing';

/** A cluster out of reach must not hold up a page or a form. */
const PATIENCE_MS = 2_000;
/** The autoscaler rewrites its status every few seconds. */
const STATUS_LIFE_MS = 15 * 60_000;
const POLL_MS = 5_000;

interface Reports {
  inside?: unknown[];
  beside?: unknown[];
}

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
async function readReports({ fleet, caller }: Session, cluster: ClusterRef): Promise<Reports> {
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

/**
 * An autoscaler reports in the cluster that it scales, so a report in the management cluster is as a rule that
 * cluster's own. It is about this cluster only if it lists one of this cluster's groups.
 */
export async function readAutoscalerReports(session: Session, cluster: ClusterRef): Promise<Reports> {
  const { inside, beside = [] } = await readReports(session, cluster);
  if (beside.length === 0) return { inside, beside };
  const view = (await readManagement(session)).clusters.find(
    ({ ref }) => clusterKey(ref) === clusterKey(cluster),
  );
  const own = view?.groups.map(nodeGroupId) ?? [];
  return { inside, beside: beside.filter((report) => nodeGroupsIn(report).some((id) => own.includes(id))) };
}

const POLL_LIFE_MS = 60_000;
/** A poll holds on to its first request, and through that to the stores which it read. So none is kept for long. */
const pollsOf = oncePer<Session['settings'], LRUCache<string, Refreshing<Backoff[]>>>(
  () => new LRUCache({ ttl: POLL_LIFE_MS, ttlAutopurge: true, noUpdateTTL: true }),
);

export function readBackoffs(session: Session, cluster: ClusterRef): Promise<Backoff[]> {
  const load = async (): Promise<Backoff[]> => {
    const { inside = [], beside = [] } = await readReports(session, cluster);
    return [
      ...inside.flatMap((report) => backoffsIn(report, 'workload')),
      ...beside.flatMap((report) => backoffsIn(report, 'management')),
    ];
  };
  const polls = pollsOf(session.settings);
  const key = JSON.stringify([session.caller, clusterKey(cluster)]);
  const poll = polls.get(key) ?? new Refreshing(load, POLL_MS);
  polls.set(key, poll);
  return poll.get();
}
