/** Volumes that are destroyed with their machines. */
import { sumBy, upperFirst } from 'es-toolkit';
import { count, nameList, plural } from '@/lib/base/text';
import { CLAIM } from '@/lib/kube/claim';
import { formatBytes } from '@/lib/kube/quantity';
import { qualifiedName, type Subject } from '@/lib/plan/subject';
import type { PredictionKinds } from '@/lib/foresight/kinds';
import { uniqueSubjects } from '@/lib/foresight/subjects';
import type { LostVolume } from '@/lib/foresight/volume-loss';
import {
  describeGap,
  describeWorkload,
  few,
  fewSubjects,
  type PredictionSentences,
  type WordingTable,
} from './phrases';

/** "data/data-pg-0 (500 GiB)", "the hostPath /srv/cache". */
export function nameVolume({ subject, size, path }: LostVolume): string {
  return size === undefined ? `the hostPath ${path}` : `${qualifiedName(subject)} (${formatBytes(size)})`;
}

function describeVolume(volume: LostVolume): string {
  const { subject, size, nodes, workloads } = volume;
  const kind = subject.kind === CLAIM.kind ? 'claim ' : size === undefined ? '' : 'released volume ';
  const use = workloads.length > 0 ? `${few(workloads.map(describeWorkload))} uses it` : 'no pod uses it now';
  return upperFirst(`${kind}${nameVolume(volume)} on ${few(nodes)}: ${use}.`);
}

/** "2 local volumes (1000 GiB) of data/pg: data/data-pg-0 (500 GiB) and data/data-pg-1 (500 GiB)". */
export function describeVolumes(volumes: LostVolume[]): string {
  const total = sumBy(volumes, ({ size = 0 }) => size);
  const workloads = uniqueSubjects(volumes.flatMap((volume) => volume.workloads));
  const allInUse = volumes.every((volume) => volume.workloads.length > 0);
  return [
    count(volumes.length, 'local volume'),
    volumes.length > 1 && total > 0 ? ` (${formatBytes(total)})` : '',
    workloads.length > 0 ? `${allInUse ? '' : ', some'} of ${fewSubjects(workloads)}` : '',
    `: ${few(volumes.map(nameVolume))}`,
  ].join('');
}

export function describeLastCopy(workloads: Subject[]): string {
  return `This destroys the last copy of the data of ${fewSubjects(workloads)} in this cluster.`;
}

/** A clause that can follow "I accept that". */
export function describeLostData({ certain }: { certain: boolean }, subjects: Subject[]): string {
  return `the data of ${nameList(subjects.map(qualifiedName))} ${certain ? 'is' : 'may be'} destroyed`;
}

export const VOLUME_PREDICTIONS: WordingTable<
  Pick<PredictionKinds, 'volume-lost' | 'volumes-unknown'>,
  PredictionSentences
> = {
  'volume-lost'({ volumes, certain, lastCopyOf }) {
    const reason = certain
      ? `${plural(volumes.length, 'It exists', 'They exist')} only on ${plural(new Set(volumes.flatMap(({ nodes }) => nodes)).size, 'a machine that goes', 'machines that go')}.`
      : `It is not certain which machines go, or that the data is on them.`;
    return {
      message: [
        `${certain ? 'Destroys' : 'May destroy'} ${describeVolumes(volumes)}.`,
        reason,
        ...(lastCopyOf.length > 0 ? [describeLastCopy(lastCopyOf)] : []),
      ].join(' '),
      details: volumes.map(describeVolume),
    };
  },
  'volumes-unknown': ({ gap }, claims) => ({
    message: [
      'It is not known whether a local volume is destroyed with the machines that go.',
      ...(claims.length > 0
        ? [`Their pods use the ${plural(claims.length, 'claim', 'claims')} ${fewSubjects(claims)}.`]
        : []),
      describeGap(gap),
    ].join(' '),
  }),
};
