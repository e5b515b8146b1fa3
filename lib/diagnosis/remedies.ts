/** What the operator can do about a diagnosis with one button. */
import type { Machine } from '@/lib/capi/machine';
import type { VolumeLoss } from '@/lib/foresight/volume-loss';
import type { Node } from '@/lib/kube/node';
import { isOutOfService } from '@/lib/kube/out-of-service';
import type { Entry } from '@/lib/plan/finding';
import { subjectFor } from '@/lib/plan/subject';

export interface RemedyKinds {
  /** `node` is the node that the pod holds up. `ended` is for a pod whose containers have run to their end. */
  'delete-pod': {
    pod: { namespace: string; name: string };
    node?: string;
    removesFinalizers: boolean;
    ended?: true;
  };
  'skip-drain': { machine: string };
  'skip-volume-wait': { machine: string };
  'mark-out-of-service': { node: string };
}

export type Remedy = Entry<RemedyKinds> & {
  /** It helps a deletion along, and these go with the machine. */
  destroys?: VolumeLoss;
};

export function deletePod(
  { namespace, name }: { namespace: string; name: string },
  how: Omit<RemedyKinds['delete-pod'], 'pod'>,
): Remedy {
  const pod = { namespace, name };
  return { kind: 'delete-pod', subjects: [subjectFor('Pod', pod)], params: { pod, ...how } };
}

export function skipDrain(machine: Machine): Remedy {
  return {
    kind: 'skip-drain',
    subjects: [subjectFor('Machine', machine)],
    params: { machine: machine.name },
  };
}

export function skipVolumeWait(machine: Machine): Remedy {
  return {
    kind: 'skip-volume-wait',
    subjects: [subjectFor('Machine', machine)],
    params: { machine: machine.name },
  };
}

/** Offered only for a node that may be off, and is not marked yet. */
export function markOutOfService(node: Node | undefined): Remedy[] {
  if (!node || node.ready || isOutOfService(node)) return [];
  return [{ kind: 'mark-out-of-service', subjects: [subjectFor('Node', node)], params: { node: node.name } }];
}
