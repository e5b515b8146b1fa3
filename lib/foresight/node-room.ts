/** How much room a node that a group is yet to make has for pods. */
import { mapValues } from 'es-toolkit';
import { allocatableAfter } from '@/lib/capi/kubelet/allocatable';
import { kubelet } from '@/lib/capi/kubelet/kubeadm';
import {
  keptMeasures,
  machineSize,
  machineSizeAfter,
  modelNode,
  sizeOfNode,
  smallestNode,
} from '@/lib/capi/machine-size';
import type { Member } from '@/lib/capi/members';
import type { Scope } from '@/lib/capi/settings/setting';
import { DEFAULT_MAX_PODS, type Node } from '@/lib/kube/node';
import type { Resources } from '@/lib/kube/requests';
import type { MachineSize } from '@/lib/providers/summary';
import type { GroupChange } from './group-changes';

export interface Room {
  /** What is not known is `Infinity`, so that no pod is called stranded on a guess. */
  allocatable: Resources;
  /** False when the room is not known, or only estimated. */
  sized: boolean;
}

/** The kubelet's default hard eviction threshold. */
const RESERVED_BYTES = 100 * 2 ** 20;
const DEFAULT_GPU = 'nvidia.com/gpu';

function membersIn({ machines }: GroupChange, nodes?: Map<string, Node>): Member[] {
  return machines.map((machine) => ({ machine, node: nodes?.get(machine.nodeName ?? '') }));
}

export function sizesOf(
  change: GroupChange,
  nodes?: Map<string, Node>,
): { old?: MachineSize; next?: MachineSize } {
  const { before, after, statedSize: stated } = change;
  const members = membersIn(change, nodes);
  return {
    old: before && machineSize(before, members),
    next: after && machineSizeAfter({ before, after, members, stated }),
  };
}

/** With no node to go by, only the kubelet's own threshold is known to be reserved. */
function estimatedRoom({ cpus, memoryBytes, diskBytes, gpus, gpuResource }: MachineSize): Resources {
  return {
    cpu: cpus ?? Infinity,
    memory: (memoryBytes ?? Infinity) - RESERVED_BYTES,
    'ephemeral-storage': diskBytes ?? Infinity,
    ...(gpus && { [gpuResource ?? DEFAULT_GPU]: gpus }),
  };
}

/** `model` is a node of the size `from`. What it reserves for the system, a resized node reserves too. */
function resizedRoom({ allocatable, capacity }: Node, from: MachineSize, to: MachineSize): Resources {
  const resized = (name: string, old = capacity[name] ?? 0, next = Infinity): Resources => ({
    [name]: Math.max((allocatable[name] ?? 0) + next - old, 0),
  });
  const [oldGpu = DEFAULT_GPU, nextGpu = DEFAULT_GPU] = [from.gpuResource, to.gpuResource];
  // A card that is shared among pods counts several times.
  const perCard = from.gpus ? (allocatable[oldGpu] ?? 0) / from.gpus : 1;
  return {
    ...allocatable,
    ...resized('cpu', from.cpus, to.cpus),
    ...resized('memory', from.memoryBytes, to.memoryBytes),
    ...(to.diskBytes && resized('ephemeral-storage', from.diskBytes, to.diskBytes)),
    ...(from.gpus && { [oldGpu]: 0 }),
    ...(to.gpus && { [nextGpu]: Math.floor(to.gpus * perCard) }),
  };
}

/** What a node with this much for pods has in all, if it reserves as much as `model`. */
function capacityOf(room: Resources, model: Node | undefined): Resources {
  const reserved = (name: string): number =>
    Math.max((model?.capacity[name] ?? 0) - (model?.allocatable[name] ?? 0), 0);
  return mapValues(room, (amount, name) => amount + reserved(name));
}

export function roomOf(change: GroupChange, after: Scope, nodes: Map<string, Node>): Room {
  const { before } = change;
  const members = membersIn(change, nodes);
  const { old = {}, next = {} } = sizesOf(change, nodes);
  const current = before && modelNode(before, members);
  const model = current ?? smallestNode(members.flatMap(({ node }) => node ?? []));
  const isKnown = !!next.cpus && !!next.memoryBytes;
  const from = current || !model ? old : sizeOfNode(model);
  // A machine of an unknown size may well keep its GPUs.
  const mayKeepGpus = !isKnown && !next.gpus && !keptMeasures({ before, after }).includes('gpus');
  const to = mayKeepGpus ? { ...next, gpus: from.gpus, gpuResource: from.gpuResource } : next;
  const room = model ? resizedRoom(model, from, to) : estimatedRoom(next);
  const allocatable = allocatableAfter(
    { capacity: capacityOf(room, model), allocatable: { pods: DEFAULT_MAX_PODS, ...room } },
    // A node without a sibling to go by has the kubelet's defaults.
    { before: before && model ? kubelet.read(before) : {}, after: kubelet.read(after), platform: 'kubeadm' },
  );
  return { allocatable, sized: isKnown && !!model };
}
