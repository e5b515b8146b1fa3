import { MACHINE } from '@/lib/capi/api';
import { toMachine } from '@/lib/capi/machine';
import { planFreeze, planPause, planResume, planUnfreeze } from '@/lib/features/rollouts/pause';
import { planReplaceOutdated } from '@/lib/features/rollouts/replace';
import { planRestart } from '@/lib/features/rollouts/restart';
import type { ROLLOUT_CHANGES } from '@/lib/features/rollouts/schemas';
import { listOfCluster } from '@/server/readers/cluster-list';
import { withMachineSets } from '@/server/readers/machine-sets';
import type { PlannersFor } from '@/server/changes/planner';
import { getCluster, readSnapshot } from '@/server/readers/snapshot';

export const ROLLOUT_PLANNERS: PlannersFor<typeof ROLLOUT_CHANGES> = {
  // A pause moves no machine and must take hold while they come and go, so these two hand on no snapshot to assess.
  async 'pause-rollout'(change, { session, cluster }) {
    return { proposal: planPause(change, await readSnapshot(session, cluster, change.group)) };
  },

  async 'freeze-cluster'(_change, { session, cluster }) {
    return { proposal: planFreeze(await getCluster(session, cluster)) };
  },

  async 'resume-rollout'(change, { session, cluster }) {
    const snapshot = await withMachineSets(session, await readSnapshot(session, cluster));
    return { snapshot, proposal: planResume(change, snapshot) };
  },

  async 'unfreeze-cluster'(_change, { session, cluster }) {
    const snapshot = await readSnapshot(session, cluster);
    return { snapshot, proposal: planUnfreeze(snapshot) };
  },

  async 'restart-rollout'(change, { session, cluster }) {
    const snapshot = await withMachineSets(session, await readSnapshot(session, cluster, change.group));
    return { snapshot, proposal: planRestart(change, snapshot, Date.now()) };
  },

  async 'replace-outdated'(change, { session, cluster }) {
    const current = await readSnapshot(session, cluster, change.group);
    const machines = await listOfCluster(session, MACHINE, cluster);
    const snapshot = await withMachineSets(session, { ...current, machines: machines.map(toMachine) });
    return { snapshot, proposal: planReplaceOutdated(change, snapshot, machines) };
  },
};
