import { MACHINE } from '@/lib/capi/api';
import type { DrainPolicy } from '@/lib/capi/drain';
import type { Group } from '@/lib/capi/group';
import type { Machine } from '@/lib/capi/machine';
import type { ProviderMachine } from '@/lib/capi/provider-machine';
import type { Budget } from '@/lib/kube/budgets';
import type { Condition } from '@/lib/kube/conditions';
import type { Namespace } from '@/lib/kube/namespace';
import type { Node } from '@/lib/kube/node';
import type { KubeObject, ObjectRef } from '@/lib/kube/object';
import type { Pod } from '@/lib/kube/pod';
import type { NodeSet } from '@/lib/capi/node-roster';
import { subjectFor, type Subject } from '@/lib/plan/subject';
import type { StorageObjects } from '@/lib/scheduling/storage';
import type { Backoff } from './autoscaler-status';

/** All that is known of one cluster. */
export interface DiagnosisInput {
  groups: Group[];
  objects: KubeObject[];
  machines: Machine[];
  machineSets: KubeObject[];
  /** Missing while they are out of reach. */
  nodes?: NodeSet;
  pod(namespace: string, name: string): Pod | undefined;
  /** Missing unless the pods of all namespaces are known. The empty name finds those without a node. */
  podsOn?: (node: string) => Pod[];
  podsIn(namespace: string): Pod[];
  parentOf(pod: Pod): Pod['owner'];
  budget(namespace: string, name: string): Budget | undefined;
  drainPolicy: DrainPolicy;
  storage: StorageObjects;
  namespaces?: Namespace[];
  providerMachine(ref: ObjectRef): ProviderMachine | undefined;
  /** Only when the template is known not to exist. */
  isMissing(template: ObjectRef): boolean;
  backoffs: Backoff[];
  /** Why some of this could not be read. */
  readErrors: string[];
  now: number;
}

/** A machine that is coming, going or unwell, with its node and its provider's object. */
export interface UnsettledMachine {
  machine: Machine;
  ref: ObjectRef;
  /** Those of a diagnosis of this machine. */
  subjects: Subject[];
  /** As the lists call it. */
  name: string;
  conditions: Condition[];
  node?: Node;
  provider?: ProviderMachine;
}

export function toUnsettledMachine(machine: Machine, input: DiagnosisInput): UnsettledMachine {
  const { nodeName, infrastructure, unsettled } = machine;
  return {
    machine,
    ref: { ...MACHINE, name: machine.name, namespace: machine.namespace },
    subjects: [subjectFor(MACHINE.kind, machine)],
    name: nodeName ?? machine.name,
    conditions: unsettled?.conditions ?? [],
    node: nodeName ? input.nodes?.named(nodeName) : undefined,
    provider: infrastructure && input.providerMachine(infrastructure),
  };
}
