import { healthOf, toPod, type Pod } from '@/lib/kube/pod';
import type { Watch } from '@/server/store/store';
import { POD_MESSAGE } from './pod-message';

export type PodIndex = 'node' | 'namespace' | 'health';

/** `by('node', '')` finds the pods that wait for a node. */
export const PODS: Watch<Pod, PodIndex> = {
  id: 'pods',
  kind: { group: '', kind: 'Pod' },
  message: POD_MESSAGE,
  // V8 makes the object that `toPod` spells out in the old heap, and skips the holes that deleted pods left there.
  // A copy starts young and fills one of them later, so that memory levels off under churn.
  project: (object) => ({ ...toPod(object) }),
  indexes: {
    node: ({ node }) => node ?? '',
    namespace: ({ namespace }) => namespace,
    // Nearly all pods are Running, and an index entry for each would only cost memory.
    health: (pod) => (healthOf(pod) === 'running' ? undefined : healthOf(pod)),
  },
};
