/** The annotations from which the autoscaler imagines a node of a group that has none. */
import { z } from 'zod';
import type { StringMap } from '@/lib/kube/object';
import { parseQuantity } from '@/lib/kube/quantity';
import { formatTaint, parseTaint, taintSchema, type Taint } from '@/lib/kube/taints';
import { numberAt } from '@/lib/base/path';
import type { Group } from './group';
import { GROUP_ANNOTATIONS, readMetadata, setMetadata } from './settings/home';
import { formatLabelList, parseLabelList, ROLE_PREFIX } from './settings/node-metadata';
import type { Editor } from './settings/setting';
import type { GroupSettings } from './settings/values';

const PREFIX = 'capacity.cluster-autoscaler.kubernetes.io/';
const MEBIBYTE = 2 ** 20;

export const capacitySchema = z.object({
  cpus: z.number().positive(),
  memoryBytes: z.number().positive(),
  gpus: z.number().int().min(0).optional(),
  gpuResource: z.string().optional(),
  diskBytes: z.number().optional(),
});

export type Capacity = z.infer<typeof capacitySchema>;

function annotation(group: Group, name: string): string | undefined {
  return readMetadata(group, GROUP_ANNOTATIONS)[PREFIX + name];
}

export function hasCapacityAnnotations(group: Group): boolean {
  return Object.keys(readMetadata(group, GROUP_ANNOTATIONS)).some((key) => key.startsWith(PREFIX));
}

export function annotatedCapacity(group: Group): Capacity | undefined {
  const amount = (name: string): number | undefined => parseQuantity(annotation(group, name));
  return capacitySchema.safeParse({
    cpus: amount('cpu'),
    memoryBytes: amount('memory'),
    gpus: amount('gpu-count'),
  }).data;
}

export function writeCapacity(
  editor: Editor,
  { cpus, memoryBytes, gpus, gpuResource, diskBytes }: Capacity,
): void {
  const set = (name: string, value: string | undefined): void =>
    setMetadata(editor, GROUP_ANNOTATIONS, PREFIX + name, value);
  const setAmount = (name: string, amount: number, text: string): void => {
    if (parseQuantity(annotation(editor.group, name)) !== amount) set(name, text);
  };
  const setBytes = (name: string, bytes: number): void =>
    setAmount(name, bytes, `${Math.floor(bytes / MEBIBYTE)}Mi`);
  setAmount('cpu', cpus, String(cpus));
  setBytes('memory', memoryBytes);
  if (diskBytes && annotation(editor.group, 'ephemeral-disk')) setBytes('ephemeral-disk', diskBytes);
  set('gpu-count', gpus ? String(gpus) : undefined);
  if (!gpus) set('gpu-type', undefined);
  else if (!annotation(editor.group, 'dra-driver'))
    set('gpu-type', annotation(editor.group, 'gpu-type') ?? gpuResource ?? 'nvidia.com/gpu');
}

function labelsOf({ roles, nodeLabels, os }: GroupSettings): StringMap {
  // The autoscaler assumes Linux.
  const system: StringMap = os === 'Windows' ? { 'kubernetes.io/os': 'windows' } : {};
  return { ...system, ...Object.fromEntries(roles.map((role) => [ROLE_PREFIX + role, ''])), ...nodeLabels };
}

/** On a worker, kubeadm turns the join taints into the flag register-with-taints, unless that flag is given too. */
export function registeredTaints({
  joinTaints,
  kubeletFlags,
}: Pick<GroupSettings, 'joinTaints' | 'kubeletFlags'>): Taint[] {
  const flag = kubeletFlags['register-with-taints'];
  return flag?.split(',').flatMap((text) => taintSchema.safeParse(parseTaint(text)).data ?? []) ?? joinTaints;
}

function taintsOf(settings: GroupSettings): string[] {
  return [...settings.taints, ...registeredTaints(settings)].map(formatTaint);
}

/** Entries that the group does not account for stay: someone may know of a label that a cloud controller adds. */
export function writeNodeTraits(editor: Editor, before: GroupSettings, after: GroupSettings): void {
  const [oldLabels, oldTaints] = [labelsOf(before), taintsOf(before)];
  const foreignLabels = Object.entries(parseLabelList(annotation(editor.group, 'labels'))).filter(
    ([key]) => !(key in oldLabels),
  );
  const foreignTaints = (annotation(editor.group, 'taints') ?? '')
    .split(',')
    .filter((taint) => taint && !oldTaints.includes(taint));
  setMetadata(
    editor,
    GROUP_ANNOTATIONS,
    `${PREFIX}labels`,
    formatLabelList({ ...Object.fromEntries(foreignLabels), ...labelsOf(after) }),
  );
  setMetadata(
    editor,
    GROUP_ANNOTATIONS,
    `${PREFIX}taints`,
    [...new Set([...foreignTaints, ...taintsOf(after)])].join(',') || undefined,
  );
  const [oldLimit, limit] = [before, after].map(({ kubelet }) => numberAt(kubelet, ['maxPods']));
  if (oldLimit || limit)
    setMetadata(editor, GROUP_ANNOTATIONS, `${PREFIX}maxPods`, limit ? String(limit) : undefined);
}
