import type { Machine } from '@/lib/capi/machine';
import { SETTINGS } from '@/lib/capi/settings';
import type { Scope } from '@/lib/capi/settings/setting';

const byText = (a = '', b = ''): number => Number(a > b) - Number(a < b);

function urgency({ markedForDeletion, ready, failedHealthCheck }: Machine): number {
  if (markedForDeletion) return 2;
  return !ready || failedHealthCheck ? 1 : 0;
}

const ageDirection = (scope: Scope): number =>
  ({ Oldest: 1, Newest: -1 })[SETTINGS.deleteOrder.read(scope) ?? ''] ?? 0;

/** Cluster API reads the clock anew for each age that it compares, so machines of one second go in any order. */
export function isTie(scope: Scope, going?: Machine, staying?: Machine): boolean {
  return (
    !!going && ageDirection(scope) !== 0 && urgency(going) === 0 && going.createdAt === staying?.createdAt
  );
}

/** The first to go comes first. "Random" is really by name. */
export function inDeletionOrder(scope: Scope, machines: Machine[]): Machine[] {
  const direction = ageDirection(scope);
  const byAge = (a: Machine, b: Machine): number =>
    urgency(a) > 0 ? 0 : direction * byText(a.createdAt, b.createdAt);
  return machines.toSorted((a, b) => urgency(b) - urgency(a) || byAge(a, b) || byText(a.name, b.name));
}

/**
 * The machines that Cluster API picks when a group shrinks by `removed` to `desired`, or `undefined` when that
 * cannot be known: in a rollout, while the count is still moving, or where another controller chooses.
 */
export function scaleDownVictims(
  scope: Scope,
  { machines, deleted }: { machines: Machine[]; deleted: Machine[] },
  removed: number,
  desired: number,
): Machine[] | undefined {
  if (removed <= deleted.length) return deleted;
  if (desired === 0) return machines;
  const sets = new Set(machines.map(({ machineSet }) => machineSet));
  if (machines.length !== desired + removed || sets.size > 1 || scope.group.role === 'pool') return undefined;
  const others = machines.filter((machine) => !deleted.includes(machine));
  if (scope.group.role === 'control-plane') {
    const named = [...deleted, ...others.filter(({ markedForDeletion }) => markedForDeletion)];
    return named.length === removed ? named : undefined;
  }
  const order = [...deleted, ...inDeletionOrder(scope, others)];
  return isTie(scope, order[removed - 1], order[removed]) ? undefined : order.slice(0, removed);
}
