/** The annotations with which a topology's entry holds back its group's upgrade. */
import { listAt, stringAt, valueAt } from '@/lib/base/path';
import { isTopology, type Group } from './group';

/** Holds the one group. */
export const DEFER_UPGRADE = 'topology.cluster.x-k8s.io/defer-upgrade';
/** Holds the group and all later ones in its list. */
export const HOLD_UPGRADE_SEQUENCE = 'topology.cluster.x-k8s.io/hold-upgrade-sequence';

/** The version that the group's own object has. A topology's groups reach that of their Cluster one by one. */
export function objectVersionOf({ object }: Group): string | undefined {
  return stringAt(object, ['spec', 'template', 'spec', 'version']) ?? stringAt(object, ['spec', 'version']);
}

/** Whether the group stays behind its topology's version. Until it is let go, no edit of its entry reaches it. */
export function isUpgradeHeld(group: Group): boolean {
  if (!isTopology(group) || group.role === 'control-plane') return false;
  const version = objectVersionOf(group);
  if (!version || version === stringAt(group.cluster, ['spec', 'topology', 'version'])) return false;
  const { base } = group.home;
  const entries = listAt(group.cluster, base.slice(0, -1)).slice(0, Number(base.at(-1)) + 1);
  const has = (entry: unknown, key: string): boolean =>
    valueAt(entry, ['metadata', 'annotations', key]) !== undefined;
  return has(entries.at(-1), DEFER_UPGRADE) || entries.some((entry) => has(entry, HOLD_UPGRADE_SEQUENCE));
}
