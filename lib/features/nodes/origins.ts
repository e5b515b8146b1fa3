/** Which of a node's labels and taints its group would put back. */
import { SETTINGS } from '@/lib/capi/settings';
import type { Scope } from '@/lib/capi/settings/setting';
import type { Node } from '@/lib/kube/node';
import { formatTaint, taintId, type Taint } from '@/lib/kube/taints';

/** `always` comes back as soon as it is changed, and `new-nodes` only on a node that is created anew. */
export type Origin = 'always' | 'new-nodes';

/** Labels by key, and taints by `key:Effect`. */
export type Origins = Record<'labels' | 'taints', Record<string, Origin>>;

function marked(onNewNodes: string[], always: string[] = []): Record<string, Origin> {
  return Object.fromEntries([
    ...onNewNodes.map((id) => [id, 'new-nodes'] as const),
    ...always.map((id) => [id, 'always'] as const),
  ]);
}

export function originsOf(node: Node | undefined, scope: Scope | undefined): Origins {
  const labels = scope ? Object.keys(SETTINGS.nodeLabels.read(scope)) : [];
  const taints = scope ? [...SETTINGS.taints.read(scope), ...SETTINGS.joinTaints.read(scope)] : [];
  // A node keeps the value that it joined with, which the group may have changed since.
  const hasSameValue = (taint: Taint): boolean =>
    !node?.taints.some((own) => taintId(own) === taintId(taint) && formatTaint(own) !== formatTaint(taint));
  return {
    labels: marked(labels, node?.clusterApi.labels),
    taints: marked(taints.filter(hasSameValue).map(taintId), node?.clusterApi.taints),
  };
}
