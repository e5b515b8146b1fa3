/** The volumes of one node: those on its own disks, and those that its pods use from elsewhere. */
import { uniqBy } from 'es-toolkit';
import { groupBy } from '@/lib/base/collections';
import { uniqueSubjects, workloadOf } from '@/lib/foresight/subjects';
import { toLostVolume, type VolumeView } from '@/lib/foresight/volume-loss';
import { CLAIM } from '@/lib/kube/claim';
import type { LocalVolume, LocalVolumes } from '@/lib/kube/local-volumes';
import { isFinished } from '@/lib/kube/pod';
import { qualifiedName, type Subject } from '@/lib/plan/subject';

/** What becomes of a volume when the node's machine is destroyed. */
export type VolumeFate =
  'destroyed' | 'may-be-destroyed' | 'on-other-nodes' | 'kept' | 'ephemeral' | 'unknown';

export interface VolumeRow {
  /** `namespace/name` */
  claim: string | null;
  /** The PersistentVolume. A `hostPath` that a pod names itself has only a `path`. */
  volume: string | null;
  path: string | null;
  bytes: number | null;
  storageClass: string | null;
  workloads: Subject[];
  fate: VolumeFate;
}

function localRow(local: LocalVolume, view: VolumeView): VolumeRow {
  const { subject, size, path, nodes, workloads, certain } = toLostVolume(local, view);
  const alone = certain ? 'destroyed' : 'may-be-destroyed';
  return {
    claim: subject.kind === CLAIM.kind ? qualifiedName(subject) : null,
    volume: local.volume?.name ?? null,
    path: path ?? null,
    bytes: size ?? null,
    storageClass: local.volume?.className || null,
    workloads,
    fate: nodes.length > 1 ? 'on-other-nodes' : alone,
  };
}

function mountedRows(node: string, view: VolumeView): VolumeRow[] {
  const volumes = new Map(
    view.storage.volumes?.map((each) => [each.claim && qualifiedName(each.claim), each]),
  );
  const mounts = view
    .podsOn(node)
    .filter((pod) => !isFinished(pod))
    .flatMap((pod) => (pod.claims ?? []).map((claim) => ({ pod, ...claim })));
  const byClaim = groupBy(mounts, ({ pod, name }) => qualifiedName({ namespace: pod.namespace, name }));
  return [...byClaim].map(([claim, own]) => {
    const volume = volumes.get(claim);
    const persistent = volume ? 'kept' : 'unknown';
    return {
      claim,
      volume: volume?.name ?? null,
      path: null,
      bytes: volume?.size ?? null,
      storageClass: volume?.className || null,
      workloads: uniqueSubjects(own.map(({ pod }) => workloadOf(view, pod))),
      fate: own[0]?.template ? 'ephemeral' : persistent,
    };
  });
}

/** The local ones come first. */
export function volumeRowsOf(node: string, localVolumes: LocalVolumes, view: VolumeView): VolumeRow[] {
  const rows = [...localVolumes.on(node).map((local) => localRow(local, view)), ...mountedRows(node, view)];
  return uniqBy(rows, nameOfVolume);
}

export function nameOfVolume({ claim, volume, path }: VolumeRow): string {
  return claim ?? volume ?? path ?? '';
}
