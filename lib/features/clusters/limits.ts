/** A licence or a budget on worker nodes, over all clusters. It warns, and never blocks. */
import { sumBy } from 'es-toolkit';
import { machineSize } from '@/lib/capi/machine-size';
import type { Group } from '@/lib/capi/group';
import { autoscalingOf, desiredOf } from '@/lib/capi/settings/scaling';
import type { Scope } from '@/lib/capi/settings/setting';
import { warning, type Finding } from '@/lib/plan/finding';
import type { KubeObject } from '@/lib/kube/object';

export interface Limits {
  maxWorkerNodes?: number;
  maxWorkerVcpus?: number;
  limitContact?: string;
}

interface Amounts {
  nodes: number;
  /** Of the groups whose size is known. */
  vcpus: number;
}

export interface Usage {
  requested: Amounts;
  /** With every autoscaled group at its maximum. */
  peak: Amounts;
}

const MEASURES = [
  { amount: 'nodes', limit: 'maxWorkerNodes', noun: 'worker nodes' },
  { amount: 'vcpus', limit: 'maxWorkerVcpus', noun: 'worker vCPUs' },
] as const;

export interface ExceededLimit {
  amount: keyof Amounts;
  used: number;
  limit: number;
}

export function hasLimits(limits: Limits): boolean {
  return MEASURES.some(({ limit }) => limits[limit] !== undefined);
}

function sizeOf(scope: Scope): { cpus: number; requested: number; peak: number } {
  const { group } = scope;
  const requested = desiredOf(group) ?? 0;
  const { cpus = 0 } = machineSize(scope);
  return { cpus, requested, peak: Math.max(requested, autoscalingOf(group)?.max ?? 0) };
}

export function usageOf(clusters: { groups: Group[]; objects: KubeObject[] }[]): Usage {
  const workers = clusters.flatMap(({ groups, objects }) =>
    groups.filter(({ role }) => role !== 'control-plane').map((group) => sizeOf({ group, objects })),
  );
  const total = (size: 'requested' | 'peak'): Amounts => ({
    nodes: sumBy(workers, (group) => group[size]),
    vcpus: sumBy(workers, (group) => group[size] * group.cpus),
  });
  return { requested: total('requested'), peak: total('peak') };
}

function contact({ limitContact }: Limits): string {
  return limitContact ? ` Contact ${limitContact}.` : '';
}

/** The notice for every page, when usage has passed a limit. */
export function limitNotice(limits: Limits, usage: Usage): string | undefined {
  const passed = MEASURES.filter(
    ({ amount, limit }) => usage.requested[amount] > (limits[limit] ?? Infinity),
  );
  const figures = passed.map(
    ({ amount, limit, noun }) => `${usage.requested[amount]} of ${limits[limit]} ${noun}`,
  );
  return figures.length > 0 ? `Over the limit: ${figures.join(' and ')}.${contact(limits)}` : undefined;
}

export function exceededLimits(limits: Limits, { requested }: Usage): ExceededLimit[] {
  return MEASURES.map(({ amount, limit }) => ({
    amount,
    used: requested[amount],
    limit: limits[limit] ?? Infinity,
  })).filter(({ used, limit }) => used > limit);
}

/** Warns of a change that raises usage, or what the autoscaler may make of it, past a limit. */
export function limitWarnings(limits: Limits, before: Usage, after: Usage): Finding[] {
  return MEASURES.flatMap(({ amount, limit: setting }) => {
    const limit = limits[setting] ?? Infinity;
    const size = (['requested', 'peak'] as const).find(
      (each) => after[each][amount] > Math.max(before[each][amount], limit),
    );
    if (!size) return [];
    // A limit is over all clusters, so no object is its subject.
    return warning(`limit-${amount}`, [], {
      size,
      used: after[size][amount],
      limit,
      contact: limits.limitContact,
    });
  });
}
