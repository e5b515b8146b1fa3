/** What the scheduler's model needs besides nodes and pods, as far as the caller may see it. */
import { CLAIM, toClaim } from '@/lib/kube/claim';
import type { ClusterRef } from '@/lib/kube/cluster-ref';
import { hasData, type DataState } from '@/lib/kube/data-state';
import type { Namespace } from '@/lib/kube/namespace';
import type { GroupKind, KubeObject } from '@/lib/kube/object';
import {
  CSI_DRIVER,
  CSI_NODE,
  STORAGE_CAPACITY,
  STORAGE_CLASS,
  toCsiDriver,
  toCsiNode,
  toStorageCapacity,
  toStorageClass,
} from '@/lib/kube/storage';
import { toVolume, VOLUME } from '@/lib/kube/volume';
import type { StorageObjects } from '@/lib/scheduling/storage';
import type { Session } from '@/server/fleet/session';
import type { Collection, Patience, Watch } from '@/server/store/store';
import { NAMESPACES } from './watches';

function watchOf<Item>(kind: GroupKind, project: (object: KubeObject) => Item): Watch<Item> {
  return { id: `storage ${kind.kind}`, kind, project };
}

const CLAIMS = watchOf(CLAIM, toClaim);
const VOLUMES = watchOf(VOLUME, toVolume);
const CLASSES = watchOf(STORAGE_CLASS, toStorageClass);
const CSI_NODES = watchOf(CSI_NODE, toCsiNode);
const CSI_DRIVERS = watchOf(CSI_DRIVER, toCsiDriver);
const CAPACITIES = watchOf(STORAGE_CAPACITY, toStorageCapacity);

export interface StorageRead {
  /** Each list is left out unless it is whole: in a part of one, a hidden object would pass for a missing one. */
  storage: StorageObjects;
  namespaces?: Namespace[];
  /** That of the PersistentVolumes, without which no lost volume can be foreseen. */
  volumesState: DataState;
}

function wholeList<Item>(collection: Collection<Item>): Item[] | undefined {
  const { state } = collection;
  const isWhole = state.status === 'absent' || (hasData(state) && state.status !== 'partial');
  return isWhole ? collection.all() : undefined;
}

export async function readStorage(
  { fleet, caller }: Session,
  cluster: ClusterRef,
  patience?: Patience,
): Promise<StorageRead> {
  const { store } = fleet.workload(cluster);
  const read = <Item>(watch: Watch<Item>): Promise<Collection<Item>> => store.read(caller, watch, patience);
  const [claims, volumes, classes, csiNodes, csiDrivers, capacities, namespaces] = await Promise.all([
    read(CLAIMS),
    read(VOLUMES),
    read(CLASSES),
    read(CSI_NODES),
    read(CSI_DRIVERS),
    read(CAPACITIES),
    read(NAMESPACES),
  ]);
  return {
    storage: {
      claims: wholeList(claims),
      volumes: wholeList(volumes),
      classes: wholeList(classes),
      csiNodes: wholeList(csiNodes),
      csiDrivers: wholeList(csiDrivers),
      capacities: wholeList(capacities),
    },
    namespaces: wholeList(namespaces),
    volumesState: volumes.state,
  };
}
