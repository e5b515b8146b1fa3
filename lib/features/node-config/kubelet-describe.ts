/** Kubelet settings, and what they leave for pods, as rows of a review. */
import { formatPath, type Fields, type Path } from '@/lib/base/path';
import type { KubeletShift } from '@/lib/capi/kubelet/allocatable';
import { defaultOf, fieldAt } from '@/lib/capi/kubelet/fields';
import { formatAmount } from '@/lib/kube/quantity';
import type { Resources } from '@/lib/kube/requests';
import { plainValue } from '@/lib/base/plain-value';
import { differences } from '@/lib/base/differences';
import type { FieldChange } from '@/lib/plan/proposal';
import { KUBELET_RESOURCES, type KubeletResource } from './kinds';

export const RESOURCE_WORDS: Record<KubeletResource, string> = {
  cpu: 'CPU',
  memory: 'memory',
  'ephemeral-storage': 'disk',
  pods: 'pods',
};

export function formatKnown(resource: string, amount: number | undefined): string {
  return amount === undefined ? 'not known' : formatAmount(resource, amount);
}

export function describeKubelet({ before, after, platform }: KubeletShift): FieldChange[] {
  const text = (config: Fields, path: Path, value: unknown): string => {
    const field = fieldAt(path);
    if (value === undefined) return field ? `${defaultOf(field, config, platform)} (default)` : 'not set';
    return plainValue(value);
  };
  return differences(before, after).map(({ path, before: old, after: next }) => ({
    label: fieldAt(path)?.label ?? formatPath(path),
    before: text(before, path, old),
    after: text(after, path, next),
  }));
}

export function describeAllocatable(pool: string, before: Resources, after: Resources): FieldChange[] {
  return KUBELET_RESOURCES.filter((resource) => before[resource] !== after[resource]).map((resource) => ({
    label: `Allocatable ${RESOURCE_WORDS[resource]} of a node in ${pool}`,
    before: formatKnown(resource, before[resource]),
    after: formatKnown(resource, after[resource]),
  }));
}
