import type { Machine } from '@/lib/capi/machine';
import { COSTS } from '@/lib/changes/remedy/costs';
import { isOutOfService } from '@/lib/changes/remedy/out-of-service';
import type { Node } from '@/lib/kube/node';
import type { Remedy } from './diagnosis';

export function deletePod(
  { namespace, name }: { namespace: string; name: string },
  node: string | undefined,
  cost: string,
): Remedy {
  const change = { type: 'delete-pod', pod: { namespace, name }, node } as const;
  return { label: 'Delete pod', subject: `${namespace}/${name}`, cost, change };
}

export function skipDrain({ name }: Machine): Remedy {
  const change = { type: 'skip-drain', machine: name } as const;
  return { label: 'Skip drain', subject: name, cost: COSTS.skipDrain, change };
}

export function skipVolumeWait({ name }: Machine): Remedy {
  const change = { type: 'skip-volume-wait', machine: name } as const;
  return { label: 'Skip volume wait', subject: name, cost: COSTS.skipVolumeWait, change };
}

/** Offered only for a node that may be off, and is not marked yet. */
export function markOutOfService(node: Node | undefined): Remedy[] {
  if (!node || node.ready || isOutOfService(node)) return [];
  const change = { type: 'mark-out-of-service', node: node.name } as const;
  return [{ label: 'Mark out of service', subject: node.name, cost: COSTS.markOutOfService, change }];
}
