import type { EvictionRisk } from '@/lib/kube/drain-filters';
import type { NoParams } from '@/lib/plan/kinds';

export type NodeRowState = 'ready' | 'not-ready' | 'provisioning' | 'deleting' | 'node-missing' | 'unknown';

/** Why an action is not offered for a node. */
export type NodeObstacle =
  | 'no-node'
  | 'unreachable'
  | 'no-machine'
  | 'deleting'
  | 'cordoned'
  | 'not-cordoned'
  | 'draining'
  | 'in-maintenance'
  | 'not-in-maintenance';

/** Why an action is not offered for a selection. Of several nodes, the first stands for all. */
export type SelectionObstacle =
  { selected: 'none' } | { selected: 'one' | 'several'; node: string; obstacle: NodeObstacle };

/** Pods come and go, so they are parameters (`namespace/name`), and their nodes are the subjects. */
export interface PodNames {
  pods: string[];
}

export interface MaintenanceNote {
  by: string;
  reason: string;
}

/** The pauses that also stop scaling. */
export type ScalingPause = 'cluster' | 'group';

/** Why a lower count might cost other machines than the selected ones, or should not be set at all. */
export type ShrinkObstacle =
  | { cause: 'even-etcd-members'; members: number }
  | { cause: 'own-delete-policy'; kind: string }
  | { cause: 'paused'; pause: ScalingPause }
  | { cause: 'scaling'; machines: number; desired: number | null }
  | { cause: 'others-marked'; machines: string[] }
  | { cause: 'autoscaled' | 'topology-paused' | 'in-rollout' | 'not-reconciled' };

/** What accounts for a node, so that it is not unidentified. */
export type NodeOwner =
  { type: 'machine'; name: string } | { type: 'machine-pool' | 'managed-service' | 'joining-machine' };

export type MetadataField = 'labels' | 'taints';

interface TooFewHealthy {
  /** The control plane machines that would stay, but are unhealthy or being deleted. */
  unhealthy: string[];
}

/** The subjects are Nodes, unless a comment says otherwise. */
export interface NodeKinds {
  findings: {
    'skipped/no-node': NoParams;
    'skipped/no-machine': NoParams;
    'skipped/machine-deleting': NoParams;
    'skipped/cordoned': NoParams;
    'skipped/not-cordoned': NoParams;
    'skipped/in-maintenance': MaintenanceNote;
    'skipped/not-in-maintenance': NoParams;

    'pods-stay/cordon': NoParams;
    'in-maintenance': MaintenanceNote;
    'stops-drain': NoParams;

    localData: PodNames;
    unmanaged: PodNames;
    'pods-stay/drain': PodNames;
    'already-draining': { by: string };
    'not-ready/drain': NoParams;
    /** `message` quotes the API server. */
    'pods-unknown/drain': { message: string };
    'one-at-a-time': NoParams;
    'cancel/stops-evictions': NoParams;
    'cancel/no-drain': NoParams;

    'machine-unknown': NoParams;
    'deleting/maintenance': NoParams;
    'repair-pending': NoParams;
    'held-off': NoParams;
    'not-ready/end-maintenance': NoParams;

    'not-possible/pool-machine': { pool: string };
    'not-possible/machine-without-group': NoParams;
    /** The subject of these two is the group. */
    'paused/replace-machine': { pause: ScalingPause };
    'whole-group': NoParams;
    'not-guaranteed': { group: string; obstacle: ShrinkObstacle };
    'host-released': NoParams;

    /** The subjects of these three are the Machines that would go. */
    'quorum/no-machine-left': { externalEtcd: boolean; machines: number };
    'quorum/no-healthy-machine': TooFewHealthy;
    'quorum/no-etcd-majority': TooFewHealthy & { healthy: number; needed: number };

    /** `message` quotes the API server. */
    'not-unidentified/pools-unknown': { message: string };
    'not-unidentified/has-owner': { owner: NodeOwner };
    'not-unidentified/control-plane': NoParams;
    'registers-again': NoParams;

    'gone/edited-node': NoParams;
    /** `id` is a label's key, or a taint's `key:Effect`. */
    'put-back': { field: MetadataField; id: string };
    'one-node': NoParams;
  };
  actions: Record<NodeActionKind | GroupActionKind, NoParams>;
  options: {
    'accept-eviction-risk': { risk: EvictionRisk };
  };
}

/** The subject is the group. */
export type GroupActionKind = 'cordon-group' | 'uncordon-group' | 'drain-group';

export type NodeActionKind =
  | 'cordon-nodes'
  | 'uncordon-nodes'
  | 'drain-nodes'
  | 'cancel-drain'
  | 'start-maintenance'
  | 'end-maintenance'
  | 'replace-machines'
  | 'remove-and-shrink'
  | 'delete-unidentified-nodes'
  | 'edit-node';

declare module '@/lib/plan/kinds' {
  interface KindsByFeature {
    nodes: NodeKinds;
  }
}
