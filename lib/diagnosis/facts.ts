import { MACHINE } from '@/lib/capi/api';
import type { Group } from '@/lib/capi/group';
import type { Machine } from '@/lib/capi/machine';
import type { ProviderMachine } from '@/lib/capi/provider-machine';
import type { Condition } from '@/lib/kube/conditions';
import type { Node } from '@/lib/kube/node';
import type { KubeObject, ObjectRef } from '@/lib/kube/object';
import type { Pod } from '@/lib/kube/pod';
import type { NodeSet } from '@/lib/views/node-roster';
import type { Backoff } from './autoscaler-status';

/** All that is known of one cluster. */
export interface Facts {
  groups: Group[];
  objects: KubeObject[];
  machines: Machine[];
  machineSets: KubeObject[];
  /** Missing while they are out of reach. */
  nodes?: NodeSet;
  pod(namespace: string, name: string): Pod | undefined;
  /** Missing unless the pods of all namespaces are known. The empty name finds those without a node. */
  podsOn?: (node: string) => Pod[];
  providerMachine(ref: ObjectRef): ProviderMachine | undefined;
  /** Only when the template is known not to exist. */
  isMissing(template: ObjectRef): boolean;
  backoffs: Backoff[];
  /** Why some of this could not be read. */
  gaps: string[];
  now: number;
}

/** A machine that is coming, going or unwell, with all that speaks of it. */
export interface Patient {
  machine: Machine;
  ref: ObjectRef;
  /** As the lists call it. */
  name: string;
  conditions: Condition[];
  node?: Node;
  provider?: ProviderMachine;
}

export function machineRef({ name, namespace }: Machine): ObjectRef {
  return { ...MACHINE, name, namespace };
}

export function toPatient(machine: Machine, facts: Facts): Patient {
  const { nodeName, infrastructure, unsettled } = machine;
  return {
    machine,
    ref: machineRef(machine),
    name: nodeName ?? machine.name,
    conditions: unsettled?.conditions ?? [],
    node: nodeName ? facts.nodes?.named(nodeName) : undefined,
    provider: infrastructure && facts.providerMachine(infrastructure),
  };
}
