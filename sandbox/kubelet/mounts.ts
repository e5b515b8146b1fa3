import type { Node, Pod } from '@/sandbox/kube/core';
import { matches } from '@/sandbox/kube/selector';
import type { Store } from '@/sandbox/kube/store';
import { driverNamed } from '@/sandbox/storage/drivers';
import {
  attachedNameOf,
  CLAIM,
  type Claim,
  claimNamesOf,
  VOLUME,
  type Volume,
} from '@/sandbox/storage/volumes';

function canMount(workload: Store, claim: Claim | undefined, node: Node): boolean {
  const volume = workload.get<Volume>(VOLUME, undefined, claim?.spec.volumeName);
  if (!volume) return false;
  const terms = volume.spec.nodeAffinity?.required.nodeSelectorTerms;
  if (terms && !terms.some((term) => matches(term, node.metadata.labels))) return false;
  if (!driverNamed(volume.spec.csi?.driver)?.attachRequired) return true;
  return !!node.status?.volumesAttached?.some(({ name }) => name === attachedNameOf(volume));
}

/** Whether each claim of the pod is bound to a volume that the node can reach, and that is attached if it must be. */
export const canMountVolumes = (workload: Store, pod: Pod, node: Node): boolean =>
  claimNamesOf(pod).every((name) =>
    canMount(workload, workload.get(CLAIM, pod.metadata.namespace, name), node),
  );
