/** Claims, volumes and classes as the scheduler sees them, with the bindings that it has made since they were read. */
import { once } from 'es-toolkit';
import { groupBy } from '@/lib/base/collections';
import type { Claim, PodClaim } from '@/lib/kube/claim';
import type { CsiDriver, CsiNode, StorageCapacity, StorageClass } from '@/lib/kube/storage';
import type { Volume } from '@/lib/kube/volume';
import type { Host } from './fit';

/** A list is left out when it cannot be read in full. What depends on it is then unchecked. */
export interface StorageObjects {
  claims?: Claim[];
  volumes?: Volume[];
  classes?: StorageClass[];
  csiNodes?: CsiNode[];
  csiDrivers?: CsiDriver[];
  capacities?: StorageCapacity[];
}

const claimKey = (namespace: string, name: string): string => `${namespace}/${name}`;

function byName<Item extends { name: string }>(items: Item[] = []): () => Map<string, Item> {
  return once(() => new Map(items.map((item) => [item.name, item])));
}

/** Each is built when it is first needed: most questions are about pods without claims. */
class Lookups {
  readonly claims = once(
    () => new Map(this.objects.claims?.map((claim) => [claimKey(claim.namespace, claim.name), claim])),
  );
  readonly volumesByClass = once(() =>
    groupBy(this.objects.volumes ?? [], ({ className = '' }) => className),
  );
  readonly capacitiesByClass = once(() =>
    groupBy(this.objects.capacities ?? [], ({ className }) => className),
  );
  /** Of several, the newest. */
  readonly defaultClass = once(() =>
    this.objects.classes
      ?.filter(({ isDefault }) => isDefault)
      .sort((a, b) => (b.createdAt ?? '').localeCompare(a.createdAt ?? '') || a.name.localeCompare(b.name))
      .at(0),
  );
  readonly volumes: () => Map<string, Volume>;
  readonly classes: () => Map<string, StorageClass>;
  readonly csiNodes: () => Map<string, CsiNode>;
  readonly csiDrivers: () => Map<string, CsiDriver>;

  constructor(readonly objects: StorageObjects) {
    this.volumes = byName(objects.volumes);
    this.classes = byName(objects.classes);
    this.csiNodes = byName(objects.csiNodes);
    this.csiDrivers = byName(objects.csiDrivers);
  }
}

export class Storage {
  private constructor(
    private readonly lookups: Lookups,
    /** A fresh claim has no name of its own yet, and is filed under the pod's reference to it. */
    private readonly boundClaims = new Map<string | PodClaim, Claim>(),
    private readonly boundVolumes = new Map<string, Volume>(),
  ) {}

  static of(objects: StorageObjects): Storage {
    return new Storage(new Lookups(objects));
  }

  fork(): Storage {
    return new Storage(this.lookups, new Map(this.boundClaims), new Map(this.boundVolumes));
  }

  knows(...lists: (keyof StorageObjects)[]): boolean {
    return lists.every((list) => this.lookups.objects[list]);
  }

  /** A claim that is yet to be made from a template is imagined. */
  claim(namespace: string, reference: PodClaim): Claim | undefined {
    const { name, template, fresh } = reference;
    const key = claimKey(namespace, name);
    const known = fresh
      ? this.boundClaims.get(reference)
      : (this.boundClaims.get(key) ?? this.lookups.claims().get(key));
    if (known || !template) return known;
    const className = template.className ?? this.lookups.defaultClass()?.name;
    return {
      ...template,
      className,
      name,
      namespace,
      uid: '',
      phase: 'Pending',
      deleting: false,
      bound: false,
    };
  }

  volumeOf({ volumeName }: Claim): Volume | undefined {
    if (volumeName === undefined) return undefined;
    return this.boundVolumes.get(volumeName) ?? this.lookups.volumes().get(volumeName);
  }

  classOf({ className = '' }: Claim): StorageClass | undefined {
    return this.lookups.classes().get(className);
  }

  /** As they were read, without those that have been bound since. */
  volumesIn({ name }: StorageClass): Volume[] {
    return (this.lookups.volumesByClass().get(name) ?? []).filter(
      (each) => !this.boundVolumes.has(each.name),
    );
  }

  /** `undefined` when the scheduler does not ask how much room the class has. */
  capacitiesOf({ name, provisioner = '' }: StorageClass): StorageCapacity[] | undefined {
    const tracked = this.tracksCapacity(provisioner) && this.knows('capacities');
    return tracked ? (this.lookups.capacitiesByClass().get(name) ?? []) : undefined;
  }

  tracksCapacity(driver: string): boolean {
    return !!this.lookups.csiDrivers().get(driver)?.tracksCapacity;
  }

  /** A driver without a CSIDriver object is taken to attach, as Kubernetes does. */
  attaches(driver: string): boolean {
    return this.lookups.csiDrivers().get(driver)?.attaches ?? true;
  }

  driverOn({ name, sibling }: Host, driver: string | undefined): CsiNode['drivers'][number] | undefined {
    const csiNode = this.lookups.csiNodes().get(sibling?.name ?? name);
    return csiNode?.drivers.find((each) => each.name === driver);
  }

  /** Without a name, the volume is one that has just been provisioned. */
  bind(reference: PodClaim, claim: Claim, volume: Omit<Volume, 'name'> & { name?: string }): void {
    const { name = `new volume ${this.boundVolumes.size + 1}` } = volume;
    const key = reference.fresh ? reference : claimKey(claim.namespace, claim.name);
    this.boundClaims.set(key, { ...claim, phase: 'Bound', bound: true, volumeName: name });
    this.boundVolumes.set(name, { ...volume, name });
  }
}
