/** What local volumes mean for something that is stuck: the data that is gone, and the data that is at stake. */
import { oncePer } from '@/lib/base/collections';
import type { Machine } from '@/lib/capi/machine';
import {
  localVolumesIn,
  toLostVolume,
  volumeLossOf,
  type LostVolume,
  type VolumeView,
} from '@/lib/foresight/volume-loss';
import type { LocalVolume } from '@/lib/kube/local-volumes';
import type { Pod } from '@/lib/kube/pod';
import type { DraftDiagnosis } from './diagnosis';
import type { DiagnosisInput } from './input';

const volumesIn = oncePer((input: DiagnosisInput) => {
  const { nodes, podsOn = () => [], podsIn, parentOf, storage, groups, objects } = input;
  if (!nodes) return undefined;
  const view: VolumeView = { nodes: nodes.all(), podsOn, podsIn, parentOf, storage };
  const scopes = groups.map((group) => ({ group, objects }));
  return { view, local: localVolumesIn(view, scopes) };
});

function claimedBy(pod: Pod, input: DiagnosisInput): LocalVolume[] {
  return pod.claims ? (volumesIn(input)?.local.usedBy(pod) ?? []).filter(({ volume }) => volume) : [];
}

/** Those whose nodes no longer exist. Their `nodes` are the names that the volumes still ask for. */
export function goneVolumesOf(pod: Pod, input: DiagnosisInput): LostVolume[] {
  const view = volumesIn(input)?.view;
  if (!view) return [];
  return claimedBy(pod, input)
    .filter(({ nodes }) => nodes.length === 0)
    .map((local) => ({ ...toLostVolume(local, view), nodes: local.pinnedTo ?? [] }));
}

/** Whether the pod that takes its place can run on no other node either. */
export function isTiedToNode(pod: Pod, input: DiagnosisInput): boolean {
  return claimedBy(pod, input).some(({ pinnedTo, nodes }) => pinnedTo && nodes.length === 1);
}

/** Adds what is destroyed with the machine. While that is being deleted, every remedy brings the loss about. */
export function withDataAtStake(
  draft: DraftDiagnosis,
  machine: Machine | undefined,
  input: DiagnosisInput,
): DraftDiagnosis {
  const volumes = machine?.nodeName && volumesIn(input);
  if (!volumes) return draft;
  const atStake = volumeLossOf(new Map([[machine.nodeName ?? '', true]]), volumes.local, volumes.view);
  if (atStake.volumes.length === 0) return draft;
  const remedies = draft.remedies?.map((remedy) =>
    machine.deletedAt ? { ...remedy, destroys: atStake } : remedy,
  );
  return { ...draft, atStake, remedies };
}
