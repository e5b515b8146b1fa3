/** What the referee saw, as plain data. It knows nothing of how reviews are made. */
import { DEPLOYMENT_NAME, TOPOLOGY_ENTRY } from '@/sandbox/api/names';
import type { Machine } from '@/sandbox/api/types';
import { isTrue } from '@/sandbox/kube/conditions';
import { hasFinished, type Node, type Pod } from '@/sandbox/kube/core';
import { controllerOf, isDeleting, keyOf, type KubeObject, labelOf } from '@/sandbox/kube/object';
import { HOSTNAME, LOCAL_DRIVER } from '@/sandbox/storage/drivers';
import { CLAIM, type Claim, VOLUME, type Volume } from '@/sandbox/storage/volumes';
import type { World } from '@/bench/foresight/world';

export interface SeenPod {
  uid: string;
  /** Like `workload`, as namespace/name. */
  name: string;
  workload: string;
  controller?: string;
  node?: string;
  emptyDir: boolean;
}

export interface Observation {
  machines: { name: string; group: string; deleting: boolean; available: boolean }[];
  nodes: string[];
  /** Without those that have finished. */
  pods: SeenPod[];
  /** The claims whose volume only one node can reach, less those that end with their pod. */
  localClaims: { name: string; node: string }[];
}

export interface Outcome {
  before: Observation;
  /** What held a drain while nothing else moved, and the cluster at that time. Each was then lifted. */
  stalls: { subjects: string[]; seen: Observation }[];
  /** The cluster when the change stood still behind what was stuck before it. That was then lifted too. */
  held?: { seen: Observation; stalls: number };
  after: Observation;
  /** After a change in place, when the pods that it excludes have been restarted. */
  restarted?: Observation;
  /** By UID, the reason in the condition DisruptionTarget of each pod that had one, or `Lifted`. */
  disruptions: Record<string, string>;
  /** The workloads that lost a pod to preemption, be it one that came only during the change. */
  preempted: string[];
  /** Of the first group. */
  mostExisting: number;
  fewestAvailable: number;
  /** For whoever debugs the case. */
  timeline: string[];
}

export const workloadOf = (pod: Pod): string => `${pod.metadata.namespace}/${labelOf(pod, 'app')}`;

export const groupNameOf = (object: KubeObject): string =>
  labelOf(object, TOPOLOGY_ENTRY) ?? labelOf(object, DEPLOYMENT_NAME) ?? object.metadata.name;

export const isDaemon = (pod: Pod): boolean => controllerOf(pod)?.kind === 'DaemonSet';

function nodeOf(volume: Volume | undefined): string | undefined {
  const [pin] = volume?.spec.nodeAffinity?.required.nodeSelectorTerms[0]?.matchExpressions ?? [];
  return pin && [HOSTNAME, LOCAL_DRIVER.topologyKey].includes(pin.key) ? pin.values?.[0] : undefined;
}

export function observe(world: World, caseName: string): Observation {
  const volumes = world.of<Volume>(caseName, VOLUME);
  return {
    machines: world.of<Machine>(caseName, 'Machine').map((machine) => ({
      name: machine.metadata.name,
      group: groupNameOf(machine),
      deleting: isDeleting(machine),
      available: !isDeleting(machine) && isTrue(machine, 'Available'),
    })),
    nodes: world.of<Node>(caseName, 'Node').map(({ metadata }) => metadata.name),
    pods: world
      .of<Pod>(caseName, 'Pod')
      .filter((pod) => !hasFinished(pod))
      .map((pod) => ({
        uid: pod.metadata.uid ?? '',
        name: keyOf(pod),
        workload: workloadOf(pod),
        controller: controllerOf(pod)?.kind,
        node: pod.spec.nodeName,
        emptyDir: !!pod.spec.volumes?.some((volume) => 'emptyDir' in volume),
      })),
    localClaims: world.of<Claim>(caseName, CLAIM).flatMap((claim) => {
      const node = nodeOf(volumes.find(({ metadata }) => metadata.name === claim.spec.volumeName));
      return node && !controllerOf(claim) ? { name: keyOf(claim), node } : [];
    }),
  };
}
