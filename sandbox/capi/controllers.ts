import type { Simulation } from '@/sandbox/api/simulation';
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
export function runClusterApi(simulation: Simulation): void {
  runReconciler(simulation, clusterReconciler);
  runReconciler(simulation, topologyReconciler);
  runReconciler(simulation, machineDeploymentReconciler);
  runReconciler(simulation, machineSetReconciler);
  runReconciler(simulation, machineReconciler);
  runReconciler(simulation, healthCheckReconciler);
  runReconciler(simulation, controlPlaneReconciler);
  runReconciler(simulation, bootstrapReconciler);
}
