import type { Misfit } from '@/lib/scheduling/fit';
import type { Filter } from './filter';

/** A ReadWriteOncePod claim serves one pod in the cluster. ReadWriteOnce is not the scheduler's concern. */
export const volumeRestrictions: Filter = {
  name: 'VolumeRestrictions',
  preFilter({ namespace, claims }, { storage, index, nodes }) {
    const misfits = claims
      ?.filter((each) => !each.template)
      .filter((each) => storage.claim(namespace, each)?.accessModes.includes('ReadWriteOncePod'))
      .flatMap(({ name }): Misfit | [] => {
        const user = index
          .nodesWithClaim(namespace, name)
          .flatMap((node) => nodes.get(node)?.pods ?? [])
          .find((pod) => pod.namespace === namespace && pod.claims?.some((each) => each.name === name));
        return user ? { kind: 'claim-in-use', claim: name, pod: user.name } : [];
      });
    return misfits?.length ? () => misfits : undefined;
  },
};
