/** The volumes that are destroyed with some machines. The review, the diagnosis and the node page all ask here. */
import { uniqBy } from 'es-toolkit';
import { compareNames } from '@/lib/base/text';
import type { Group } from '@/lib/capi/group';
import { joinTraits } from '@/lib/capi/node-traits';
import { CLAIM } from '@/lib/kube/claim';
import { LocalVolumes, type LocalVolume } from '@/lib/kube/local-volumes';
import type { KubeObject } from '@/lib/kube/object';
import type { Pod } from '@/lib/kube/pod';
import { VOLUME } from '@/lib/kube/volume';
import { qualifiedName, subjectFor, type Subject } from '@/lib/plan/subject';
import { subjectKey, uniqueSubjects, workloadOf } from './subjects';
import type { WorkloadView } from './workload-view';

export type VolumeView = Pick<WorkloadView, 'nodes' | 'podsOn' | 'podsIn' | 'parentOf' | 'storage'>;

export interface LostVolume {
  /** The claim. Without one it is the PersistentVolume, or the workload that mounts a `hostPath` itself. */
  subject: Subject;
  /** In bytes. A `hostPath` that a pod names itself has none. */
  size?: number;
  path?: string;
  nodes: string[];
  /** Those whose pods use it now. */
  workloads: Subject[];
  certain: boolean;
}

export interface VolumeLoss {
  volumes: LostVolume[];
  /** The workloads of which no replica keeps its volumes. */
  lastCopyOf: Subject[];
}

export function localVolumesIn(
  view: VolumeView,
  scopes: { group: Group; objects: KubeObject[] }[],
): LocalVolumes {
  const groupLabels = new Set(scopes.flatMap((scope) => Object.keys(joinTraits(scope).labels)));
  return new LocalVolumes({ ...view, ...view.storage, groupLabels });
}

export function toLostVolume(local: LocalVolume, view: VolumeView): LostVolume {
  const { volume, claim, path, nodes, pods, certain } = local;
  const workloads = uniqueSubjects(pods.map((pod) => workloadOf(view, pod)));
  const ofVolume = subjectFor(VOLUME.kind, { name: volume?.name ?? '' });
  const subject = claim ? subjectFor(CLAIM.kind, claim) : (!volume && workloads[0]) || ofVolume;
  return { subject, size: volume?.size, path, nodes, workloads, certain };
}

/** `departing` has the nodes whose machines go, and for each whether that is certain. */
export function volumeLossOf(
  departing: ReadonlyMap<string, boolean>,
  localVolumes: LocalVolumes,
  view: VolumeView,
): VolumeLoss {
  const isCertain = ({ nodes, certain }: LocalVolume): boolean =>
    certain && nodes.every((node) => departing.get(node));
  const departingVolumes = [...departing.keys()]
    .flatMap((node) => localVolumes.on(node))
    .filter(({ nodes }) => nodes.every((node) => departing.has(node)))
    .map((local) => ({ ...toLostVolume(local, view), certain: isCertain(local) }))
    .sort(
      (a, b) =>
        Number(b.certain) - Number(a.certain) ||
        compareNames(qualifiedName(a.subject), qualifiedName(b.subject)),
    );
  const volumes = uniqBy(departingVolumes, ({ subject, size, path, nodes }) =>
    [subjectKey(subject), ...(size === undefined ? [path, ...nodes] : [])].join(),
  );

  function keepsData(pod: Pod): boolean {
    const own = localVolumes.usedBy(pod);
    return own.length > 0 ? !own.some(isCertain) : !!pod.claims && !!pod.node;
  }
  const hit = uniqueSubjects(volumes.flatMap(({ certain, workloads }) => (certain ? workloads : [])));
  const namespaces = new Set(hit.map(({ namespace = '' }) => namespace));
  const surviving = new Set(
    [...namespaces]
      .flatMap((namespace) => view.podsIn(namespace).filter(keepsData))
      .map((pod) => subjectKey(workloadOf(view, pod))),
  );
  return { volumes, lastCopyOf: hit.filter((workload) => !surviving.has(subjectKey(workload))) };
}
