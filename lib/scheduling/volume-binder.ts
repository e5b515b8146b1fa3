/** Finds volumes for claims that wait for their first consumer: one that exists, or else one that their class provisions. */
import { sortBy } from 'es-toolkit';
import type { Claim, PodClaim } from '@/lib/kube/claim';
import { termMatches } from '@/lib/kube/node-terms';
import { labelOf } from '@/lib/kube/object';
import { selects } from '@/lib/kube/selector';
import type { StorageClass } from '@/lib/kube/storage';
import { isReachableFrom, MIGRATED_DISKS, type Volume } from '@/lib/kube/volume';
import type { Host, Misfit, NoVolumeCause } from './fit';
import type { SchedulingPod } from './pod';
import type { Storage } from './storage';

export interface WaitingClaim {
  reference: PodClaim;
  claim: Claim;
  storageClass: StorageClass;
  /** The volumes that it could be bound to on some node, best first. */
  volumes: Volume[];
}

export function driverOf({ provisioner }: StorageClass): string | undefined {
  return MIGRATED_DISKS.find((disk) => disk.provisioner === provisioner)?.driver ?? provisioner;
}

function isReservedFor({ claim: reserved }: Volume, { namespace, name, uid }: Claim): boolean {
  return reserved?.name === name && reserved.namespace === namespace && (reserved.uid ?? uid) === uid;
}

function volumesFor(claim: Claim, volumes: Volume[]): Volume[] {
  const suitable = volumes.filter(
    (volume) =>
      (!volume.claim || isReservedFor(volume, claim)) &&
      !volume.deleting &&
      volume.size >= claim.size &&
      volume.volumeMode === claim.volumeMode &&
      volume.attributesClass === claim.attributesClass,
  );
  const reserved = suitable.find((volume) => volume.claim);
  if (reserved) return [reserved];
  const free = suitable.filter(
    ({ phase, labels, accessModes }) =>
      phase === 'Available' &&
      selects(claim.selector ?? [], labels) &&
      claim.accessModes.every((mode) => accessModes.includes(mode)),
  );
  return sortBy(free, ['size']);
}

/** The smallest claim first, which is the order in which they choose. */
export function waitingClaimsOf({ namespace, claims = [] }: SchedulingPod, storage: Storage): WaitingClaim[] {
  return claims
    .flatMap((reference) => {
      const claim = storage.claim(namespace, reference);
      const storageClass = claim && !claim.volumeName ? storage.classOf(claim) : undefined;
      if (!claim || !storageClass?.waitsForFirstConsumer) return [];
      const volumes = claim.selectedNode ? [] : volumesFor(claim, storage.volumesIn(storageClass));
      return { reference, claim, storageClass, volumes };
    })
    .sort((a, b) => a.claim.size - b.claim.size);
}

/** For each claim, the existing volume that it gets on this node, if any. */
function matchVolumes(waiting: WaitingClaim[], host: Host): (Volume | undefined)[] {
  const chosen: (Volume | undefined)[] = [];
  for (const { volumes } of waiting)
    chosen.push(volumes.find((volume) => !chosen.includes(volume) && isReachableFrom(volume, host)));
  return chosen;
}

function whyNotProvisioned(
  { claim, storageClass }: WaitingClaim,
  host: Host,
  storage: Storage,
): NoVolumeCause | undefined {
  if (claim.selectedNode && claim.selectedNode !== host.name) return 'other-node-selected';
  if (!storageClass.provisioner) return 'none-free';
  if (storageClass.allowedTopologies?.every((term) => !termMatches(term, host))) return 'topology';
  // A node that is yet to come has no capacity object. It will have at least the room that is left on its sibling.
  const lacksRoom = storage
    .capacitiesOf(storageClass)
    ?.every(
      ({ nodes, largestVolume }) =>
        largestVolume < claim.size ||
        ![host, host.sibling].some((each) => each && selects(nodes, each.labels)),
    );
  return lacksRoom ? 'capacity' : undefined;
}

export function bindingMisfits(waiting: WaitingClaim[], host: Host, storage: Storage): Misfit[] {
  const matched = matchVolumes(waiting, host);
  return waiting.flatMap((each, index): Misfit | [] => {
    const cause = matched[index] ? undefined : whyNotProvisioned(each, host, storage);
    return cause
      ? { kind: 'no-volume', claim: each.claim.name, className: each.storageClass.name, cause }
      : [];
  });
}

/** It is tied to the node's topology: by its driver's labels, or else by those that tie other volumes of the class. */
function provisioned(
  { claim, storageClass }: WaitingClaim,
  host: Host,
  storage: Storage,
): Omit<Volume, 'name'> {
  const driver = driverOf(storageClass);
  const keys =
    storage.driverOn(host, driver)?.topologyKeys ??
    storage.volumesIn(storageClass)[0]?.terms?.[0]?.map(({ key }) => key);
  const term = (keys ?? []).flatMap((key) => {
    const value = labelOf(host.labels, key);
    return value === undefined ? [] : { key, operator: 'In', values: [value] };
  });
  const { className, size, accessModes, volumeMode } = claim;
  const terms = term.length > 0 ? [term] : undefined;
  return {
    className,
    size,
    accessModes,
    volumeMode,
    driver,
    terms,
    labels: {},
    phase: 'Bound',
    deleting: false,
  };
}

export function bindClaims(pod: SchedulingPod, host: Host, storage: Storage): void {
  const waiting = waitingClaimsOf(pod, storage);
  const matched = matchVolumes(waiting, host);
  for (const [index, each] of waiting.entries())
    storage.bind(each.reference, each.claim, matched[index] ?? provisioned(each, host, storage));
}
