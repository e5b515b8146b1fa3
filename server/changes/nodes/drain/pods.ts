import type { RemainingPod } from '@/lib/kube/drain-record';
import { toPod, type Pod } from '@/lib/kube/pod';
import type { KubeClient } from '@/server/kube/api';
import { isKubeError, type KubeError } from '@/server/kube/error';

/** Keeps the record of a full node far below the 256 KiB that a Node's annotations may take. */
const LONGEST_REASON = 300;

export type EvictionResult = Pick<RemainingPod, 'state' | 'reason' | 'budget'>;

export async function listPodsOn(client: KubeClient, node: string): Promise<Pod[]> {
  return (await client.list({ group: '', kind: 'Pod' }, { fieldSelector: `spec.nodeName=${node}` })).map(
    toPod,
  );
}

/** The API server refuses such a pod with a 500, and only its words tell that from a failure of its own. */
const TWO_BUDGETS = 'more than one PodDisruptionBudget';

/** Whether the same request may well succeed later. */
export function isTransient({ message, details: { code = 500, causes = [] } }: KubeError): boolean {
  return (
    (code >= 500 && !message.includes(TWO_BUDGETS)) ||
    [408, 409, 429].includes(code) ||
    causes.some(({ reason }) => reason === 'NamespaceTerminating')
  );
}

/** The UID is a precondition, because a StatefulSet's next pod has the same name and runs elsewhere. */
export async function evict(client: KubeClient, { namespace, name, uid }: Pod): Promise<EvictionResult> {
  try {
    await client.request({
      method: 'POST',
      path: `/api/v1/namespaces/${encodeURIComponent(namespace)}/pods/${encodeURIComponent(name)}/eviction`,
      body: {
        apiVersion: 'policy/v1',
        kind: 'Eviction',
        metadata: { name, namespace },
        deleteOptions: { preconditions: { uid } },
      },
    });
    return { state: 'stopping' };
  } catch (error) {
    if (!isKubeError(error)) throw error;
    if (error.details.code === 404) return { state: 'stopping' };
    const cause = error.details.causes?.find(({ reason }) => reason === 'DisruptionBudget')?.message;
    return {
      state: isTransient(error) ? 'held' : 'failed',
      reason: (cause ?? error.message).slice(0, LONGEST_REASON),
      budget: /disruption budget (\S+)/.exec(cause ?? '')?.[1],
    };
  }
}
