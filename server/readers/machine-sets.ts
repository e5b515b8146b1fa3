import { MACHINE_SET } from '@/lib/capi/api';
import type { ClusterSnapshot } from '@/lib/capi/snapshot';
import type { Session } from '@/server/fleet/session';
import { isKubeError } from '@/server/kube/error';
import { listOfCluster } from './cluster-list';

/** MachineSets tell which machines a template already fits. Without the right to list them, conditions do. */
export async function withMachineSets(session: Session, snapshot: ClusterSnapshot): Promise<ClusterSnapshot> {
  if (snapshot.hasMachineSets) return snapshot;
  try {
    const sets = await listOfCluster(session, MACHINE_SET, snapshot.ref);
    return { ...snapshot, objects: [...snapshot.objects, ...sets], hasMachineSets: true };
  } catch (error) {
    if (isKubeError(error, 403)) return snapshot;
    throw error;
  }
}
