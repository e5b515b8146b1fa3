// Which machine goes when there are too many.
import { SIMULATE } from '@/sandbox/annotations';
import { DELETE_MACHINE } from '@/sandbox/api/names';
import type { Machine } from '@/sandbox/api/types';
import { isFalse, isTrue } from '@/sandbox/kube/conditions';
import { annotationOf, byName, hasAnnotation, isDeleting, oldestFirst } from '@/sandbox/kube/object';

function isMarked(machine: Machine): boolean {
  const unseen = Date.parse(annotationOf(machine, SIMULATE.markUnseenUntil) ?? '') > Date.now();
  return hasAnnotation(machine, DELETE_MACHINE) && !unseen;
}

const isUnhealthy = (machine: Machine): boolean =>
  !machine.status?.nodeRef || isFalse(machine, 'NodeHealthy') || isFalse(machine, 'HealthCheckSucceeded');

/** The machines of a MachineSet, the first to go first. "Random" is by name, as it is upstream. */
export function inDeletionOrder(machines: Machine[], order = 'Random'): Machine[] {
  const rank = (machine: Machine): number =>
    [isDeleting(machine), isMarked(machine), isUnhealthy(machine), true].indexOf(true);
  const tieBreak =
    { Oldest: oldestFirst, Newest: (a: Machine, b: Machine) => oldestFirst(b, a) }[order] ?? byName;
  return machines.toSorted((a, b) => rank(a) - rank(b) || tieBreak(a, b));
}

export const countIn = (machines: Machine[], failureDomain: string | undefined): number =>
  machines.filter((machine) => machine.spec.failureDomain === failureDomain).length;

export function controlPlaneVictim(machines: Machine[], outdated: Machine[]): Machine | undefined {
  const candidates = [
    outdated.filter(isMarked),
    machines.filter(isMarked),
    outdated.filter((machine) => !isTrue(machine, 'EtcdMemberHealthy')),
    outdated,
    machines,
  ].find((tier) => tier.length > 0);
  const crowding = (machine: Machine): number => countIn(machines, machine.spec.failureDomain);
  return candidates?.toSorted((a, b) => crowding(b) - crowding(a) || oldestFirst(a, b))[0];
}
