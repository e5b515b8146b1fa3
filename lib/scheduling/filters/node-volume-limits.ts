import { uniq } from 'es-toolkit';
import type { PodClaim } from '@/lib/kube/claim';
import type { Misfit } from '@/lib/scheduling/fit';
import type { SchedulingPod } from '@/lib/scheduling/pod';
import type { Storage } from '@/lib/scheduling/storage';
import { driverOf } from '@/lib/scheduling/volume-binder';
import type { Filter } from './filter';

interface Attachment {
  driver: string;
  /** The same for pods that share a volume. */
  id: string | PodClaim;
}

export function attachmentsOf({ namespace, claims = [] }: SchedulingPod, storage: Storage): Attachment[] {
  return claims.flatMap((reference) => {
    const claim = storage.claim(namespace, reference);
    if (!claim) return [];
    const volume = storage.volumeOf(claim);
    if (volume) return volume.driver ? { driver: volume.driver, id: volume.handle ?? volume.name } : [];
    const storageClass = storage.classOf(claim);
    const driver = storageClass && driverOf(storageClass);
    return driver ? { driver, id: reference.fresh ? reference : `${namespace}/${claim.name}` } : [];
  });
}

function countOf(attachments: Attachment[], driver: string): number {
  return new Set(attachments.filter((each) => each.driver === driver).map(({ id }) => id)).size;
}

/** A CSI driver attaches only so many volumes to a node. */
export const nodeVolumeLimits: Filter = {
  name: 'NodeVolumeLimits',
  preFilter(pod, { storage }) {
    const wanted = attachmentsOf(pod, storage);
    if (wanted.length === 0) return undefined;
    const drivers = uniq(wanted.map(({ driver }) => driver));
    return ({ host, pods }) =>
      drivers.flatMap((driver): Misfit | [] => {
        const limit = storage.driverOn(host, driver)?.limit;
        // Counting claims is much cheaper than following each to its volume, and settles most nodes.
        const atMost = pods.reduce((sum, { claims }) => sum + (claims?.length ?? 0), wanted.length);
        if (limit === undefined || atMost <= limit) return [];
        const attached = pods.flatMap((each) => attachmentsOf(each, storage));
        const total = countOf([...attached, ...wanted], driver);
        return total > limit && total > countOf(attached, driver)
          ? { kind: 'volume-limit', driver, limit }
          : [];
      });
  },
  unchecked: (pod, { storage }) =>
    !storage.knows('csiNodes') && attachmentsOf(pod, storage).length > 0 ? 'volume limits' : undefined,
};
