// Merges a pool's MachineConfigs into the one that its nodes are to have.
import { createHash } from 'node:crypto';
import { byName, controlledBy, labelOf } from '@/sandbox/kube/object';
import type { Store } from '@/sandbox/kube/store';
import { GENERATED, IGNITION, key, type MachineConfig, type Pool, selects } from '@/sandbox/openshift/api';

const lastOfEach = <T>(items: T[], id: (item: T) => string): T[] => [
  ...new Map(items.map((item) => [id(item), item])).values(),
];

export async function render(store: Store, pool: Pool): Promise<Pool> {
  // A custom pool's own come after those of worker.
  const isOwn = (config: MachineConfig): number =>
    Number(labelOf(config, key('role')) === pool.metadata.name);
  const sources = store
    .list<MachineConfig>('MachineConfig')
    .filter((config) => selects(pool.spec.machineConfigSelector, config))
    .sort((a, b) => isOwn(a) - isOwn(b) || byName(a, b));
  const specs = sources.map(({ spec }) => spec);
  const spec = {
    config: {
      ignition: IGNITION,
      storage: {
        files: lastOfEach(
          specs.flatMap(({ config }) => config?.storage?.files ?? []),
          ({ path }) => path,
        ),
      },
      systemd: {
        units: lastOfEach(
          specs.flatMap(({ config }) => config?.systemd?.units ?? []),
          ({ name }) => name,
        ),
      },
      passwd: specs.findLast(({ config }) => config?.passwd)?.config?.passwd,
    },
    kernelArguments: specs.flatMap(({ kernelArguments = [] }) => kernelArguments),
    osImageURL: specs.findLast(({ osImageURL }) => osImageURL)?.osImageURL,
  };
  const name = `rendered-${pool.metadata.name}-${createHash('sha256').update(JSON.stringify(spec)).digest('hex').slice(0, 32)}`;
  if (!store.get('MachineConfig', undefined, name)) {
    const metadata = { name, annotations: GENERATED, ownerReferences: [controlledBy(pool)] };
    await store.create<MachineConfig>({ kind: 'MachineConfig', metadata, spec });
  }
  const source = sources.map(({ apiVersion, kind, metadata }) => ({ apiVersion, kind, name: metadata.name }));
  return store.update(pool, (draft) => (draft.spec.configuration = { name, source }));
}
