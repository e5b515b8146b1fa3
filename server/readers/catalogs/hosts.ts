import { stringAt } from '@/lib/base/path';
import type { Host } from '@/lib/providers/hosts';
import { INFRASTRUCTURE_GROUP } from '@/lib/providers/registry';
import type { KubeClient } from '@/server/kube/api';
import { isKubeError } from '@/server/kube/error';

const HOST = { group: INFRASTRUCTURE_GROUP, kind: 'ShturvalHost' };

/** Shturval's hosts in the namespace, or else anywhere. `undefined` where none can be listed. */
export async function listHosts(client: KubeClient, namespace: string): Promise<Host[] | undefined> {
  try {
    const nearby = await client.list(HOST, { namespace });
    const hosts = nearby.length > 0 ? nearby : await client.list(HOST);
    // A kind that is not served lists as empty too, which must not read as "no free hosts".
    if (hosts.length === 0) return undefined;
    return hosts.map((host) => {
      const claimedBy = stringAt(host, ['status', 'linkedmachine', 'name']) || undefined;
      return {
        labels: host.metadata.labels ?? {},
        free: !host.metadata.deletionTimestamp && !claimedBy,
        claimedBy,
      };
    });
  } catch (error) {
    if (isKubeError(error)) return undefined;
    throw error;
  }
}
