import type { World } from '@/sandbox/api/world';
import { bootstrapReconciler } from '@/sandbox/capi/bootstrap';
import { clusterReconciler } from '@/sandbox/capi/cluster';
import { controlPlaneReconciler } from '@/sandbox/capi/control-plane';
import { healthCheckReconciler } from '@/sandbox/capi/health-check';
import { machineReconciler } from '@/sandbox/capi/machine';
import { machineDeploymentReconciler } from '@/sandbox/capi/machine-deployment';
import { machineSetReconciler } from '@/sandbox/capi/machine-set';
import { runReconciler } from '@/sandbox/capi/reconciler';
import { topologyReconciler } from '@/sandbox/capi/topology/topology';

/** Plays Cluster API's controllers. They meet the provider and the kubelet only through the API servers. */
export function runClusterApi(world: World): void {
  runReconciler(world, clusterReconciler);
  runReconciler(world, topologyReconciler);
  runReconciler(world, machineDeploymentReconciler);
  runReconciler(world, machineSetReconciler);
  runReconciler(world, machineReconciler);
  runReconciler(world, healthCheckReconciler);
  runReconciler(world, controlPlaneReconciler);
  runReconciler(world, bootstrapReconciler);
}
