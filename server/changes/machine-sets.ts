import { LABEL, MACHINE_SET } from '@/lib/capi/api';
import type { ClusterSnapshot } from '@/lib/capi/snapshot';
import type { Session } from '@/server/auth/session';
import { isKubeError } from '@/server/kube/error';

/** MachineSets tell which machines a template already fits. Without the right to list them, conditions do. */
export async function withMachineSets(
  { fleet, caller }: Session,
  snapshot: ClusterSnapshot,
): Promise<ClusterSnapshot> {
  const { namespace, name } = snapshot.ref;
  try {
    const scope = { namespace, labelSelector: `${LABEL.cluster}=${name}` };
    const sets = await fleet.management.api.as(caller).list(MACHINE_SET, scope);
    return { ...snapshot, objects: [...snapshot.objects, ...sets] };
  } catch (error) {
    if (isKubeError(error, 403)) return snapshot;
    throw error;
  }
}
