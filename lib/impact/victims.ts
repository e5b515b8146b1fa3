import type { Machine } from '@/lib/capi/machine';
import { SETTINGS } from '@/lib/capi/settings';
import type { Scope } from '@/lib/capi/settings/setting';

const byText = (a = '', b = ''): number => Number(a > b) - Number(a < b);

function urgency({ markedForDeletion, ready, failedHealthCheck }: Machine): number {
  if (markedForDeletion) return 2;
  return !ready || failedHealthCheck ? 1 : 0;
}

/**
 * The machines that Cluster API picks when a group shrinks by `removed` to `desired`, or `undefined` when that
 * cannot be known: in a rollout, while the count is still moving, or where another controller chooses.
 */
export function scaleDownVictims(
  scope: Scope,
  machines: Machine[],
  removed: number,
  desired: number,
): Machine[] | undefined {
  if (removed === 0) return [];
  if (desired === 0) return machines;
  const settled =
    machines.length === desired + removed && new Set(machines.map(({ machineSet }) => machineSet)).size === 1;
  if (scope.group.role !== 'worker' || !settled) return undefined;

  // "Random" is really by name, as are all ties.
  const direction = { Oldest: 1, Newest: -1 }[SETTINGS.deleteOrder.read(scope) ?? ''] ?? 0;
  const byAge = (a: Machine, b: Machine): number =>
    urgency(a) > 0 ? 0 : direction * byText(a.createdAt, b.createdAt);
  return machines
    .toSorted((a, b) => urgency(b) - urgency(a) || byAge(a, b) || byText(a.name, b.name))
    .slice(0, removed);
}
