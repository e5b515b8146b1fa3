/** Reads the ConfigMap in which the Cluster Autoscaler reports: YAML since 1.30, plain text before. */
import type { ObjectRef } from '@/lib/kube/object';
import { listAt, stringAt } from '@/lib/kube/path';
import { parseYaml } from '@/lib/yaml';
import type { Evidence } from './diagnosis';

export const STATUS_NAME = 'cluster-autoscaler-status';

interface GroupBackoff {
  /** `MachineDeployment/<namespace>/<name>`. */
  group: string;
  since?: string;
  error?: string;
}

export interface Backoff extends GroupBackoff {
  on: Evidence['on'];
  source: ObjectRef;
}

function fromYaml(status: string): GroupBackoff[] {
  const parsed = parseYaml(status);
  return listAt(parsed, ['value', 'nodeGroups']).flatMap((entry) => {
    const field = (...path: string[]): string | undefined => stringAt(entry, ['scaleUp', ...path]);
    const error = field('backoffInfo', 'errorMessage') ?? field('backoffInfo', 'errorCode');
    const group = stringAt(entry, ['name']);
    return group && field('status') === 'Backoff' ? { group, since: field('lastTransitionTime'), error } : [];
  });
}

function fromText(status: string): GroupBackoff[] {
  const sections = status.split(/^ *Name: +/m).slice(1);
  return sections.flatMap((section) => {
    const scaleUp = /ScaleUp: +Backoff[^]*?LastTransitionTime: +(\S+) (\S+) ([+-]\d\d)(\d\d)/.exec(section);
    if (!scaleUp) return [];
    const [, day, time, hours, minutes] = scaleUp;
    return { group: section.replace(/\s[^]*/, ''), since: `${day}T${time}${hours}:${minutes}` };
  });
}

export function backoffsIn(configMap: unknown, on: Evidence['on']): Backoff[] {
  const status = stringAt(configMap, ['data', 'status']) ?? '';
  const namespace = stringAt(configMap, ['metadata', 'namespace']);
  const source = { group: '', kind: 'ConfigMap', name: STATUS_NAME, namespace };
  const groups = status.startsWith('Cluster-autoscaler status at') ? fromText(status) : fromYaml(status);
  return groups.map((group) => ({ ...group, on, source }));
}
