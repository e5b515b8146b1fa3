import { ANNOTATION, KUBEADM_CONTROL_PLANE } from '@/lib/capi/api';
import { contractField } from '@/lib/capi/control-plane/contract';
import { isTopology, type Group } from '@/lib/capi/group';
import { numberAt } from '@/lib/base/path';
import {
  GROUP_ANNOTATIONS,
  homeValue,
  missingFromSchema,
  readMetadata,
  setAtHome,
  setMetadata,
} from './home';
import { notOffered, type Setting } from './setting';
import type { AutoscalingRange } from './value-types';

/** What Cluster API gives a group that has neither a count nor a range for the autoscaler. */
export const DEFAULT_REPLICAS = 1;

/** The autoscaler's range. A bound that is missing or no whole number is null, so that it can be repaired. */
export function autoscalingOf(group: Group): AutoscalingRange | null {
  const annotations = readMetadata(group, GROUP_ANNOTATIONS);
  const bounds = [annotations[ANNOTATION.autoscalerMin], annotations[ANNOTATION.autoscalerMax]];
  // The autoscaler reads a missing bound as 0, and leaves a group with a maximum of 0 alone.
  if (bounds.every((bound) => (bound ?? '0') === '0')) return null;
  const [min = null, max = null] = bounds.map((bound) => (/^\d+$/.test(bound ?? '') ? Number(bound) : null));
  return { min, max };
}

/** How many machines the group asks for. */
export function desiredOf(group: Group): number | null {
  const own = homeValue(group, ['replicas']);
  if (typeof own === 'number') return own;
  const current = numberAt(group.object, ['spec', 'replicas']);
  const { min = null, max = null } = autoscalingOf(group) ?? {};
  if (min === null || max === null) return current ?? null;
  // Cluster API fills in an omitted count with the old one, pulled into the range.
  return Math.min(Math.max(current ?? min, min), max);
}

/** Whether something other than Cluster API and its autoscaler sets the count, as a cloud's own scaler does. */
export function isScaledOutside({ object }: Group): boolean {
  return (object?.metadata.annotations?.[ANNOTATION.replicasManagedBy] ?? 'false') !== 'false';
}

export const replicas: Setting<number | null> = {
  read: ({ group }) => desiredOf(group),
  unsupported({ group }, snapshot) {
    const manager = group.object?.metadata.annotations?.[ANNOTATION.replicasManagedBy];
    if (isScaledOutside(group)) return { code: 'scaled-outside', manager: manager || undefined };
    const hasCount =
      group.role === 'control-plane' && group.object && group.kind !== KUBEADM_CONTROL_PLANE.kind
        ? contractField('replicas', group.object, snapshot.schemas[group.kind])
        : !missingFromSchema(group, ['replicas'], snapshot);
    return hasCount ? undefined : { code: 'no-count', kind: group.kind };
  },
  write: (editor, value) => setAtHome(editor, ['replicas'], value ?? undefined),
};

export const autoscaling: Setting<AutoscalingRange | null> = {
  read: ({ group }) => autoscalingOf(group),
  unsupported: (scope, snapshot) =>
    scope.group.role === 'control-plane' ? notOffered(scope.group) : replicas.unsupported(scope, snapshot),
  write(editor, range) {
    const current = desiredOf(editor.group);
    setMetadata(editor, GROUP_ANNOTATIONS, ANNOTATION.autoscalerMin, range?.min?.toString());
    setMetadata(editor, GROUP_ANNOTATIONS, ANNOTATION.autoscalerMax, range?.max?.toString());
    // A topology would keep putting its count back, and without either count Cluster API falls back to 1.
    const handsOver = isTopology(editor.group) || editor.draft.isNew(editor.group.home.object);
    if (!range) setAtHome(editor, ['replicas'], current ?? undefined);
    else if (handsOver) setAtHome(editor, ['replicas'], undefined);
  },
};
