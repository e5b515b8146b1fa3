import type { KubeadmControlPlane, Machine } from '@/sandbox/api/types';
import type { Simulation } from '@/sandbox/api/simulation';
import { bootstrapReconciler } from '@/sandbox/capi/bootstrap';
import { controlPlaneReconciler } from '@/sandbox/capi/control-plane';
import { componentConditions, upToDate } from '@/sandbox/capi/machine-conditions';
import { nodeOf } from '@/sandbox/capi/node-sync';
import { runReconciler, setConditions } from '@/sandbox/capi/reconciler';

/** Plays the two kubeadm controllers beside the real core manager. */
export function runKubeadmStandIns(simulation: Simulation): void {
  runReconciler(simulation, bootstrapReconciler);
  runReconciler<KubeadmControlPlane>(simulation, {
    ...controlPlaneReconciler,
    wakesOn: [...controlPlaneReconciler.wakesOn, 'Node'],
    async reconcile(plane, scope) {
      // The real Machine controller leaves these conditions to the control plane.
      for (const member of scope.store.childrenOf<Machine>(plane, 'Machine')) {
        const node = nodeOf(scope.workload, member);
        await setConditions(scope.store, member, [...upToDate(member, scope), ...componentConditions(node)]);
      }
      return controlPlaneReconciler.reconcile(plane, scope);
    },
  });
}
