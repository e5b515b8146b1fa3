/** Reads the ConfigMap in which the Cluster Autoscaler reports: YAML since 1.30, plain text before. */
import type { Group } from '@/lib/capi/group';
import { CONFIG_MAP } from '@/lib/kube/config-map';
import type { ObjectRef } from '@/lib/kube/object';
import { listAt, stringAt } from '@/lib/base/path';
import { parseYaml } from '@/lib/base/yaml';
import type { Evidence } from './evidence';

export const STATUS_NAME = 'cluster-autoscaler-status';

interface GroupBackoff {
  /** `MachineDeployment/<namespace>/<name>`. */
  group: string;
  since?: string;
  error?: string;
}

export interface Backoff extends GroupBackoff {
  on: Evidence['on'];
  configMap: ObjectRef;
}

/** The autoscaler's name for a group. */
export function nodeGroupId({ object }: Group): string | undefined {
  return object && [object.kind, object.metadata.namespace, object.metadata.name].join('/');
}

/** The groups that a report tells of. Both of its formats give each name a line. */
export function nodeGroupsIn(configMap: unknown): string[] {
  return stringAt(configMap, ['data', 'status'])?.match(/(?<=name: +)\w+\/\S+/gi) ?? [];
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

export function backoffsIn(object: unknown, on: Evidence['on']): Backoff[] {
  const status = stringAt(object, ['data', 'status']) ?? '';
  const namespace = stringAt(object, ['metadata', 'namespace']);
  const configMap = { ...CONFIG_MAP, name: STATUS_NAME, namespace };
  const groups = status.startsWith('Cluster-autoscaler status at') ? fromText(status) : fromYaml(status);
  return groups.map((group) => ({ ...group, on, configMap }));
}
