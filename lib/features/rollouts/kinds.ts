import type { NoParams } from '@/lib/plan/kinds';

/** Why an action on a group's rollout is not possible now. */
export type RolloutObstacle =
  | 'not-created'
  | 'deleting'
  | 'machine-pool'
  | 'frozen'
  | 'paused'
  | 'already-paused'
  | 'paused-by-class'
  | 'not-paused'
  | 'cannot-restart'
  | 'no-machines'
  | 'not-on-delete'
  | 'none-outdated';

/** The subject is the group, unless a comment says otherwise. */
export interface RolloutKinds {
  findings: {
    'not-possible/rollout': { obstacle: RolloutObstacle };
    /** The subject is the template. */
    'template-gone/new-machines': NoParams;
    'pauses-everything': NoParams;
    'still-scales': NoParams;
    'resumes-cluster': { frozen: boolean };
    /** The subjects of these two are all the groups concerned. */
    'unseen-edits': NoParams;
    'still-paused': NoParams;
    /** The subject of these three is the Cluster. */
    'freeze/stops-all-work': NoParams;
    'freeze/pods-keep-running': NoParams;
    unfreeze: NoParams;
    restart: NoParams;
    scheduled: { at: string };
    'deletes-first': { readyLeft: number };
  };
  consents: {
    /** The subject is the Cluster. */
    'resume-cluster': NoParams;
    /** The subjects are the Machines. */
    'delete-outdated-machines': NoParams;
  };
  actions: {
    'pause-rollout': NoParams;
    'resume-rollout': NoParams;
    'restart-rollout': NoParams;
    'replace-outdated': NoParams;
    /** The subject of these two is the Cluster. */
    'freeze-cluster': NoParams;
    'unfreeze-cluster': NoParams;
  };
}

declare module '@/lib/plan/kinds' {
  interface KindsByFeature {
    rollouts: RolloutKinds;
  }
}
