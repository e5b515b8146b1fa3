/** A licence or a budget on worker nodes, over all clusters. It warns, and never blocks. */
import { machineSize } from '@/lib/capi/capacity';
import type { Group } from '@/lib/capi/group';
import { autoscalingOf, desiredOf } from '@/lib/capi/settings/scaling';
import type { Scope } from '@/lib/capi/settings/setting';
import { templateOf } from '@/lib/capi/settings/template';
import type { Finding } from '@/lib/changes/plan';
import type { KubeObject } from '@/lib/kube/object';
import { summariseTemplate } from '@/lib/providers';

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

function sizeOf(scope: Scope): { cpus: number; requested: number; peak: number } {
  const { group } = scope;
  const template = templateOf(scope);
  const requested = desiredOf(group) ?? 0;
  const { cpus = 0 } = machineSize(group, template && summariseTemplate(template));
  return { cpus, requested, peak: Math.max(requested, autoscalingOf(group)?.max ?? 0) };
}

export function usageOf(clusters: { groups: Group[]; objects: KubeObject[] }[]): Usage {
  const workers = clusters.flatMap(({ groups, objects }) =>
    groups.filter(({ role }) => role !== 'control-plane').map((group) => sizeOf({ group, objects })),
  );
  const total = (size: 'requested' | 'peak'): Amounts => ({
    nodes: workers.reduce((sum, group) => sum + group[size], 0),
    vcpus: workers.reduce((sum, group) => sum + group[size] * group.cpus, 0),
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

/** Warns of a change that raises usage, or what the autoscaler may make of it, past a limit. */
export function limitWarnings(limits: Limits, before: Usage, after: Usage): Finding[] {
  return MEASURES.flatMap(({ amount, limit, noun }) => {
    const passes = (size: 'requested' | 'peak'): boolean =>
      after[size][amount] > Math.max(before[size][amount], limits[limit] ?? Infinity);
    const size = (['requested', 'peak'] as const).find(passes);
    if (!size) return [];
    const lead = size === 'requested' ? 'This makes' : "At the autoscaler's maximum there would be";
    return {
      kind: `limit-${amount}`,
      message: `${lead} ${after[size][amount]} ${noun}, past the limit of ${limits[limit]}.${contact(limits)}`,
    };
  });
}
