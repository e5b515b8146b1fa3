import { DELETE_MACHINE, DEPLOYMENT_NAME } from '@/sandbox/api/names';
import type { CapiObject, Machine, MachineDeployment } from '@/sandbox/api/types';
import { tolerate } from '@/sandbox/kube/client';
import { type Condition, isTrue } from '@/sandbox/kube/conditions';
import type { Pod } from '@/sandbox/kube/core';
import { mergeInto } from '@/sandbox/kube/json';
import { byName, type KubeObject, labelOf, type Metadata, timestamp } from '@/sandbox/kube/object';
import type { Store } from '@/sandbox/kube/store';
import { seedWorkers } from '@/sandbox/seed/plain-cluster';
import { type ClusterShape, roleLabel, SMALL } from '@/sandbox/seed/shapes';
import { type App, manifestsOf } from '@/sandbox/seed/workloads';
import { waitFor } from '@/sandbox/wait';

export const minutesAgo = (minutes: number): string => timestamp(Date.now() - minutes * 60_000);

/** A patch for the machines of a MachineDeployment. */
export const forMachines = (template: object): object => ({ spec: { template } });

/** Writes to the latest version of an object, until no controller gets in between. */
function retrying<T extends KubeObject>(
  store: Store,
  object: T,
  write: (latest: T) => Promise<T>,
): Promise<T> {
  const { kind, metadata } = object;
  return waitFor(`a write to ${kind} ${metadata.name}`, () =>
    write(store.get<T>(kind, metadata.namespace, metadata.name) ?? object),
  );
}

export function edit<T extends KubeObject>(store: Store, object: T, patch: object): Promise<T> {
  return retrying(store, object, (latest) =>
    store.update(latest, (draft) => Object.assign(draft, mergeInto(draft, patch))),
  );
}

/** Makes an object's conditions, and the clocks of a deletion, older. No creation time can be changed. */
export function backdate(store: Store, object: KubeObject, minutes: number): Promise<unknown> {
  const then = minutesAgo(minutes);
  const older = (conditions?: Condition[]): Condition[] | undefined =>
    conditions?.map((condition) => ({ ...condition, lastTransitionTime: then }));
  return retrying(store, object as CapiObject, (latest) => {
    const { conditions, deletion } = latest.status ?? {};
    const startTimes = Object.keys(deletion ?? {}).map((clock) => [clock, then] as const);
    return store.updateStatus(latest, {
      conditions: older(conditions),
      ...(startTimes.length > 0 && { deletion: Object.fromEntries(startTimes) }),
    });
  });
}

/** The cluster in which incidents are set up. Each has a group of its own, whose nodes have its name as their role. */
export class IncidentCluster {
  constructor(
    readonly store: Store,
    readonly workload: Store,
    readonly shape: ClusterShape,
  ) {}

  async addGroup(
    name: string,
    replicas: number,
    patch?: object,
    healthCheck = false,
  ): Promise<MachineDeployment> {
    await seedWorkers(
      this.store,
      this.shape,
      { name, role: name, replicas, size: SMALL, healthCheck },
      patch,
    );
    return this.waitForObject<MachineDeployment>(
      'MachineDeployment',
      name,
      (group) => !!group.status?.conditions,
    );
  }

  /** Resolves with the group's machines, once they are available. */
  async addReadyGroup(
    name: string,
    replicas: number,
    patch?: object,
    healthCheck = false,
  ): Promise<[Machine, ...Machine[]]> {
    await this.addGroup(name, replicas, patch, healthCheck);
    return waitFor(`the machines of ${name}`, () => {
      const machines = this.ofGroup<Machine>('Machine', name).filter((machine) =>
        isTrue(machine, 'Available'),
      );
      return machines.length === replicas ? (machines as [Machine, ...Machine[]]) : undefined;
    });
  }

  editGroup(name: string, patch: object): Promise<unknown> {
    return this.waitForObject('MachineDeployment', name, () => true).then((group) =>
      edit(this.store, group, patch),
    );
  }

  /** Shrinks a group so that this machine goes. */
  async scaleDownRemoving(group: string, machine: Machine, replicas: number): Promise<void> {
    await edit(this.store, machine, { metadata: { annotations: { [DELETE_MACHINE]: '' } } });
    await this.editGroup(group, { spec: { replicas } });
  }

  /** Resolves with an object that is, or belongs to, the group, once one passes the test. */
  waitForObject<T extends CapiObject>(kind: string, group: string, test: (object: T) => boolean): Promise<T> {
    return waitFor(`a ${kind} of ${group}`, () => this.ofGroup<T>(kind, group).find(test));
  }

  /** Runs an app on the nodes of a group. */
  async deploy(group: string, app: App): Promise<void> {
    const podSpec = { nodeSelector: { [roleLabel(group)]: '' } };
    for (const manifest of manifestsOf({ ...app, podSpec }))
      await this.workload.client.create(manifest).catch(tolerate(409));
  }

  /** A pod without a controller, in the namespace `default`. */
  async runPod(machine: Machine, metadata: Metadata): Promise<void> {
    const containers = [{ name: 'app', image: `registry.corp.example/${metadata.name}:1.4.2` }];
    const spec = { nodeName: machine.metadata.name, containers };
    await this.workload.create<Pod>({ kind: 'Pod', metadata: { ...metadata, namespace: 'default' }, spec });
    await this.runningPod('default', metadata.name);
  }

  runningPod(namespace: string, name: string): Promise<Pod> {
    return waitFor(`the pod ${namespace}/${name}`, () => {
      const pod = this.workload.get<Pod>('Pod', namespace, name);
      return isTrue(pod, 'Ready') ? pod : undefined;
    });
  }

  private ofGroup<T extends KubeObject>(kind: string, group: string): T[] {
    return this.store
      .list<T>(kind, this.shape.namespace)
      .filter((object) => object.metadata.name === group || labelOf(object, DEPLOYMENT_NAME) === group)
      .sort(byName);
  }
}
