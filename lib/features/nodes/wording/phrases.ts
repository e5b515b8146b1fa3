/** Parts that several sentences about nodes share. */
import { count, nameList } from '@/lib/base/text';
import type { EvictionRisk } from '@/lib/kube/drain-filters';
import { namesOf, type Subject } from '@/lib/plan/subject';
import type { MaintenanceNote, MetadataField } from '@/lib/features/nodes/kinds';

const MOST_POD_NAMES = 20;

/** Each follows "would". */
export const EVICTION_COSTS: Record<EvictionRisk, string> = {
  localData: 'lose local data (emptyDir)',
  unmanaged: 'be gone for good, having no controller',
};

export function names(subjects: Subject[]): string {
  return nameList(namesOf(subjects));
}

/** "web-1", or "3 nodes". */
export function nameOrCount(nodes: Subject[]): string {
  return nodes.length === 1 ? names(nodes) : count(nodes.length, 'node');
}

export function podList(pods: string[]): string {
  return nameList(pods, MOST_POD_NAMES);
}

export function maintenanceNote({ by, reason }: MaintenanceNote): string {
  return `(${by}: ${reason})`;
}

export function metadataLabel(field: MetadataField, id: string): string {
  return `${field === 'labels' ? 'Label' : 'Taint'} ${id}`;
}
