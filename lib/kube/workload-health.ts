/** Whether a Deployment, a StatefulSet or a DaemonSet has all the pods that it asks for. */
import { numberAt } from '@/lib/base/path';
import type { KubeObject } from './object';

export interface WorkloadHealth {
  /** `Deployment shop/payments`. */
  name: string;
  createdAt: string;
  healthy: boolean;
}

export function toWorkloadHealth(object: KubeObject): WorkloadHealth {
  const { kind, metadata } = object;
  const status = (field: string): number => numberAt(object, ['status', field]) ?? 0;
  const healthy =
    kind === 'DaemonSet'
      ? status('numberReady') >= status('desiredNumberScheduled')
      : status('readyReplicas') >= (numberAt(object, ['spec', 'replicas']) ?? 1);
  return {
    name: `${kind} ${metadata.namespace}/${metadata.name}`,
    createdAt: metadata.creationTimestamp ?? '',
    healthy,
  };
}
