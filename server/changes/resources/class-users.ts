/** A change to a ClusterClass, or to one of its templates, reaches every cluster that uses it. */
import { limitAsync } from 'es-toolkit';
import { guardClassUsers, type OtherCluster } from '@/lib/features/resources/class-users';
import { clusterKey, type ClusterRef } from '@/lib/kube/cluster-ref';
import type { Proposal } from '@/lib/plan/proposal';
import type { PlanContext } from '@/server/changes/planner';
import { isKubeError } from '@/server/kube/error';
import { readClassUsers } from '@/server/readers/cluster-classes';
import { snapshotAround } from '@/server/readers/resources';

const CLUSTERS_AT_ONCE = 4;

export async function checkClassUsers(proposal: Proposal, { session, cluster }: PlanContext): Promise<void> {
  const { plan } = proposal;
  // No cluster can use what does not exist yet.
  const { users, ...reach } = await readClassUsers(
    session,
    plan.writes.flatMap(({ before }) => before ?? []),
  );
  const read = limitAsync(async (ref: ClusterRef): Promise<OtherCluster> => {
    try {
      return { ref, snapshot: await snapshotAround(session, ref, plan.writes) };
    } catch (error) {
      if (!isKubeError(error, 403)) throw error;
      return { ref, denial: error.message };
    }
  }, CLUSTERS_AT_ONCE);
  const others = users.filter((ref) => clusterKey(ref) !== clusterKey(cluster));
  guardClassUsers(proposal, await Promise.all(others.map((ref) => read(ref))), reach);
}
