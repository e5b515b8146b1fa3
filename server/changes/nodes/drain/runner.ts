/** Evicts the pods of the nodes that a drain's plan has queued, one node at a time. */
import { unacceptedRisks, whyItStays } from '@/lib/kube/drain-filters';
import { describeRisks } from '@/lib/features/nodes/wording/drain';
import { phaseWith } from '@/lib/features/nodes/drain-progress';
import type { DrainPermissions, DrainRecord } from '@/lib/kube/drain-record';
import type { Pod } from '@/lib/kube/pod';
import type { KubeClient } from '@/server/kube/api';
import { isKubeError } from '@/server/kube/error';
import { pause } from '@/server/kube/waiting';
import { log } from '@/server/log';
import { HEARTBEAT_MS, Lease, type DrainClaim } from './lease';
import { evict, isTransient, listPodsOn, type EvictionResult } from './pods';

const FIRST_PAUSE_MS = 200;
const LONGEST_PAUSE_MS = 3_000;

const STOPPED: Partial<DrainRecord> = { phase: 'interrupted', message: 'Nodedeck was stopped.' };
const CANCELLED: Partial<DrainRecord> = { phase: 'cancelled', message: 'Its operation has ended.' };

/** By UID, every pod that the drain has met on a node, and how its last try went. */
type EvictionResults = Map<string, EvictionResult>;

function tryPod(
  client: KubeClient,
  pod: Pod,
  consent: DrainPermissions,
  last?: EvictionResult,
): EvictionResult | Promise<EvictionResult> {
  if (pod.deleting) return { state: 'stopping' };
  if (last?.state === 'failed') return last;
  const risks = unacceptedRisks(pod, consent);
  return risks.length > 0 ? { state: 'left', reason: describeRisks(risks) } : evict(client, pod);
}

/** Lists the node's pods afresh, since only that shows them gone, and tries each that remains. */
async function sweep(
  client: KubeClient,
  { node, goneBefore }: Lease,
  consent: DrainPermissions,
  results: EvictionResults,
): Promise<Partial<DrainRecord>> {
  try {
    const present = (await listPodsOn(client, node)).filter((pod) => !whyItStays(pod));
    const pods = await Promise.all(
      present.map(async (pod) => {
        const result = await tryPod(client, pod, consent, results.get(pod.uid));
        results.set(pod.uid, result);
        return { namespace: pod.namespace, name: pod.name, ...result };
      }),
    );
    return {
      phase: phaseWith(pods),
      pods,
      gone: goneBefore + results.size - pods.length,
      message: undefined,
    };
  } catch (error) {
    if (!isKubeError(error)) throw error;
    return { phase: isTransient(error) ? 'draining' : 'failed', message: error.message };
  }
}

async function drainNode(client: () => KubeClient, lease: Lease, stopped: AbortSignal): Promise<void> {
  const results: EvictionResults = new Map();
  for (let ms = FIRST_PAUSE_MS; !stopped.aborted; ms = Math.min(ms * 1.5, LONGEST_PAUSE_MS)) {
    // Each round starts with a look at the Node, so nothing is evicted once a cancellation is there.
    const record = await lease.renew({ phase: 'draining' });
    if (record && !stopped.aborted) await lease.renew(await sweep(client(), lease, record.consent, results));
    if (!lease.held) return;
    await pause(ms, stopped);
  }
}

/**
 * `client` is asked each time, because the fleet lets go of a connection that nobody asks for. A signal whose reason is
 * `cancelled` ends the drain for good. Any other leaves it for a successor.
 */
export async function drainNodes(
  client: () => KubeClient,
  drain: DrainClaim & { queue: string[] },
  stopped: AbortSignal,
): Promise<void> {
  const leases = drain.queue.map((node) => new Lease(client, drain, node));
  const renewAll = (changes?: Partial<DrainRecord>): Promise<unknown> =>
    Promise.allSettled(leases.map((lease) => lease.renew(changes)));
  const heartbeat = setInterval(() => void renewAll(), HEARTBEAT_MS);
  try {
    if (drain.takesOver) await renewAll();
    // Whoever claims the first open node runs the drain, so a change that is applied twice runs once.
    for (const lease of leases) {
      await drainNode(client, lease, stopped);
      if (lease.isTaken) return;
    }
    if (stopped.aborted) await renewAll(stopped.reason === 'cancelled' ? CANCELLED : STOPPED);
  } finally {
    clearInterval(heartbeat);
    log.info({ id: drain.id, nodes: drain.queue, stopped: stopped.aborted }, 'drain ended');
  }
}
