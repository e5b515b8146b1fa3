import type { Node } from './node';
import { taintId, type Taint } from './taints';

/** Tells Kubernetes that a node was shut down without a drain. */
export const OUT_OF_SERVICE: Taint = {
  key: 'node.kubernetes.io/out-of-service',
  value: 'nodeshutdown',
  effect: 'NoExecute',
};

export function isOutOfService({ taints }: Node): boolean {
  return taints.some((taint) => taintId(taint) === taintId(OUT_OF_SERVICE));
}
