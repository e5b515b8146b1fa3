// Cluster API's labels, annotations and taints.

export const CLUSTER_NAME = 'cluster.x-k8s.io/cluster-name';
export const DEPLOYMENT_NAME = 'cluster.x-k8s.io/deployment-name';
export const SET_NAME = 'cluster.x-k8s.io/set-name';
export const CONTROL_PLANE = 'cluster.x-k8s.io/control-plane';
export const CONTROL_PLANE_ROLE = 'node-role.kubernetes.io/control-plane';
export const TOPOLOGY_OWNED = 'topology.cluster.x-k8s.io/owned';
export const TOPOLOGY_ENTRY = 'topology.cluster.x-k8s.io/deployment-name';

export const PAUSED = 'cluster.x-k8s.io/paused';
export const TOPOLOGY_DRY_RUN = 'topology.cluster.x-k8s.io/dry-run';
export const CERTIFICATES_EXPIRY = 'machine.cluster.x-k8s.io/certificates-expiry';
export const DELETE_MACHINE = 'cluster.x-k8s.io/delete-machine';
export const DISABLE_MACHINE_CREATE = 'cluster.x-k8s.io/disable-machine-create';
export const CLONED_FROM_NAME = 'cluster.x-k8s.io/cloned-from-name';
export const CLONED_FROM_GROUP_KIND = 'cluster.x-k8s.io/cloned-from-groupkind';
export const REVISION = 'machinedeployment.clusters.x-k8s.io/revision';
export const AUTOSCALER_MIN = 'cluster.x-k8s.io/cluster-api-autoscaler-node-group-min-size';
export const AUTOSCALER_MAX = 'cluster.x-k8s.io/cluster-api-autoscaler-node-group-max-size';
export const PRE_DRAIN_HOOK = 'pre-drain.delete.hook.machine.cluster.x-k8s.io';
export const PRE_TERMINATE_HOOK = 'pre-terminate.delete.hook.machine.cluster.x-k8s.io';

export const MACHINE_FINALIZER = 'machine.cluster.x-k8s.io';

export const UNINITIALIZED_TAINT = 'node.cluster.x-k8s.io/uninitialized';
export const OUTDATED_TAINT = 'node.cluster.x-k8s.io/outdated-revision';
export const DEFER_UPGRADE = 'topology.cluster.x-k8s.io/defer-upgrade';
export const HOLD_UPGRADE_SEQUENCE = 'topology.cluster.x-k8s.io/hold-upgrade-sequence';
