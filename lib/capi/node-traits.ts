/** What a group's nodes get from the group: labels, taints and a size. */
import { union } from 'es-toolkit';
import type { StringMap } from '@/lib/kube/object';
import type { Taint } from '@/lib/kube/taints';
import { registeredTaints } from './capacity';
import { SETTINGS } from './settings';
import { readMetadata } from './settings/home';
import { MACHINE_LABELS, propagates, ROLE_PREFIX } from './settings/node-metadata';
import type { Scope } from './settings/setting';

export interface Traits {
  labels: StringMap;
  taints: Taint[];
}

/** What Cluster API keeps on the nodes in place. */
export function keptTraits(scope: Scope): Traits {
  const labels = Object.entries(readMetadata(scope.group, MACHINE_LABELS)).filter(
    ([key]) => key.startsWith(ROLE_PREFIX) || propagates('labels', key),
  );
  const taints = SETTINGS.taints.read(scope).filter(({ propagation }) => propagation === 'Always');
  return { labels: Object.fromEntries(labels), taints };
}

/** What a node has once it has joined. */
export function joinTraits(scope: Scope): Traits {
  const [joinTaints, kubeletFlags] = [SETTINGS.joinTaints.read(scope), SETTINGS.kubeletFlags.read(scope)];
  // kubeadm sets a control plane's join taints by itself, so there the flag does not replace them.
  const own = scope.group.role === 'control-plane' ? joinTaints : [];
  return {
    labels: { ...SETTINGS.nodeLabels.read(scope), ...keptTraits(scope).labels },
    taints: [...SETTINGS.taints.read(scope), ...union(own, registeredTaints({ joinTaints, kubeletFlags }))],
  };
}
