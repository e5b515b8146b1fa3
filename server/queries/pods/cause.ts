import { stripVTControlCharacters } from 'node:util';
import type { z } from 'zod';
import type { ClusterRef } from '@/lib/kube/cluster-ref';
import type { KubeObject } from '@/lib/kube/object';
import { RequestError } from '@/lib/kube/listing';
import { toPodCause, type ContainerCause, type PodCause } from '@/lib/features/pods/cause';
import type { podIdSchema } from '@/lib/features/pods/queries';
import type { Session } from '@/server/fleet/session';
import type { KubeClient } from '@/server/kube/api';
import { isKubeError } from '@/server/kube/error';
import { PODS } from '@/server/readers/pod-watch';

const LOG_LIMITS = { tailLines: '40', limitBytes: String(256 * 1024) };
/** The log comes from the node, which may be the very thing that is down. */
const LOG_PATIENCE_MS = 5_000;

async function readLog(
  client: KubeClient,
  { metadata }: KubeObject,
  { name, run }: ContainerCause,
): Promise<ContainerCause['log']> {
  if (!run) return undefined;
  const signal = AbortSignal.timeout(LOG_PATIENCE_MS);
  try {
    const { body } = await client.request({
      method: 'GET',
      path: `/api/v1/namespaces/${metadata.namespace}/pods/${metadata.name}/log`,
      query: { container: name, previous: String(run === 'previous'), ...LOG_LIMITS },
      signal,
    });
    return { text: stripVTControlCharacters(typeof body === 'string' ? body : '').trimEnd() };
  } catch (error) {
    if (signal.aborted) return { problem: 'Its node did not answer in time.' };
    if (isKubeError(error)) return { problem: error.message };
    throw error;
  }
}

export async function getPod(client: KubeClient, namespace: string, name: string): Promise<KubeObject> {
  const pod = await client.get({ ...PODS.kind, name, namespace });
  if (!pod) throw new RequestError(`The pod ${namespace}/${name} does not exist, or no longer does.`, 404);
  return pod;
}

export async function showPodCause(
  { fleet, caller }: Session,
  cluster: ClusterRef,
  { namespace, pod: name }: z.infer<typeof podIdSchema>,
): Promise<PodCause> {
  const client = fleet.workload(cluster).api.as(caller);
  const pod = await getPod(client, namespace, name);
  const cause = toPodCause(pod);
  const containers = await Promise.all(
    cause.containers.map(async (container) => ({ ...container, log: await readLog(client, pod, container) })),
  );
  return { ...cause, containers };
}
