import type { KubeadmConfig } from '@/sandbox/api/types';
import { type Reconciler, reportStatus } from '@/sandbox/capi/reconciler';
import { condition } from '@/sandbox/kube/conditions';

/** Nothing reads the bootstrap data here, so only its name is made up. */
export const bootstrapReconciler: Reconciler<KubeadmConfig> = {
  kind: 'KubeadmConfig',
  wakesOn: [],
  reconcile: (config, { store }) =>
    reportStatus(store, config, {
      conditions: [condition('Ready', true, 'Ready')],
      dataSecretName: config.metadata.name,
      initialization: { dataSecretCreated: true },
    }),
};
