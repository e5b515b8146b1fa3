/** The rows of a review's table: each node as it is, and as it will be. */
import { count } from '@/lib/base/text';
import type { FieldChange } from '@/lib/plan/proposal';
import type { MaintenanceNote } from './kinds';
import { maintenanceNote, podList } from './wording/phrases';

export { metadataLabel } from './wording/phrases';

const NODE_STATES = {
  schedulable: 'takes new pods',
  cordoned: 'cordoned',
  'still-cordoned': 'cordoned, as it was before',
  drained: 'cordoned and drained',
  'in-service': 'in service',
};

type SchedulingState = keyof typeof NODE_STATES | MaintenanceNote;

function describeState(state: SchedulingState): string {
  return typeof state === 'string' ? NODE_STATES[state] : `in maintenance ${maintenanceNote(state)}`;
}

export function schedulingRow(node: string, before: SchedulingState, after: SchedulingState): FieldChange {
  return { label: node, before: describeState(before), after: describeState(after) };
}

export function replacedMachineRow(node: string, machine: string, group: string): FieldChange {
  return { label: node, before: `Machine ${machine}`, after: `deleted; ${group} builds a new one` };
}

export function removedMachineRow(node: string, machine: string): FieldChange {
  return { label: node, before: `Machine ${machine}`, after: 'deleted, and not replaced' };
}

function describePods(pods: string[] | undefined): string {
  if (!pods) return 'its pods are not known: access is missing';
  return pods.length > 0 ? `runs ${count(pods.length, 'pod')}: ${podList(pods)}` : 'runs no pods';
}

/** `pods` is `undefined` when they may not be listed. */
export function deletedNodeRow(node: string, pods: string[] | undefined): FieldChange {
  return { label: node, before: describePods(pods), after: 'deleted' };
}

/** The value of a label or a taint. */
export function describeMetadataValue(value: string | undefined): string {
  return value === undefined ? 'not set' : value || 'set, with no value';
}
