import { currentTopologyKey } from '@/lib/kube/volume';
import type { Filter } from './filter';

const KEYS = ['failure-domain.beta', 'topology'].flatMap((prefix) => [
  `${prefix}.kubernetes.io/zone`,
  `${prefix}.kubernetes.io/region`,
]);

/** A volume's zone and region labels must be the node's, unless the node has none at all. */
export const volumeZone: Filter = {
  name: 'VolumeZone',
  preFilter({ namespace, claims = [] }, { storage }) {
    const zones = claims.flatMap((reference) => {
      const claim = reference.template ? undefined : storage.claim(namespace, reference);
      const volume = claim && storage.volumeOf(claim);
      if (!volume) return [];
      return KEYS.flatMap((key) => {
        const values = volume.labels[key]?.split('__');
        // The scheduler skips a label that it cannot read.
        if (!values?.every(Boolean)) return [];
        return { kind: 'volume-zone' as const, claim: claim.name, volume: volume.name, key, values };
      });
    });
    if (zones.length === 0) return undefined;
    return ({ host: { labels } }) =>
      KEYS.some((key) => key in labels)
        ? zones.filter(
            ({ key, values }) => !values.includes(labels[key] ?? labels[currentTopologyKey(key)] ?? ''),
          )
        : [];
  },
};
