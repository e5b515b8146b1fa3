/** The sandbox in which all cases run side by side, watched once for all of them. */
import { Mutex } from 'es-toolkit';
import { GROUPS } from '@/sandbox/crds/define';
import { valueAt } from '@/sandbox/kube/json';
import { keyOf, type KubeObject } from '@/sandbox/kube/object';
import { Store } from '@/sandbox/kube/store';
import type { AdminClient, Stored } from '@/testing/admin-client';
import type { TestSandbox } from '@/testing/sandbox';
import { caseNameIn } from './cases/case';
import { Load } from './referee/load';

export const CORE = `${GROUPS.core}/v1beta2`;

/** All that the referee looks at, and all that a review may read. */
const WATCHED = {
  v1: ['Namespace', 'Node', 'Pod', 'PersistentVolume', 'PersistentVolumeClaim'],
  'apps/v1': ['Deployment', 'ReplicaSet', 'StatefulSet', 'DaemonSet'],
  'policy/v1': ['PodDisruptionBudget'],
  'scheduling.k8s.io/v1': ['PriorityClass'],
  'storage.k8s.io/v1': ['StorageClass', 'CSIDriver', 'CSINode', 'VolumeAttachment'],
  [CORE]: [
    'Cluster',
    'ClusterClass',
    'MachineDeployment',
    'MachineSet',
    'Machine',
    'MachineDrainRule',
    'MachineHealthCheck',
  ],
  [`${GROUPS.controlPlane}/v1beta2`]: ['KubeadmControlPlane', 'KubeadmControlPlaneTemplate'],
  [`${GROUPS.bootstrap}/v1beta2`]: ['KubeadmConfigTemplate'],
  [`${GROUPS.infrastructure}/v1beta2`]: [
    'VSphereMachineTemplate',
    'VSphereClusterTemplate',
    'AcmeMachineTemplate',
  ],
};

const SHARED = '';

function ownerOf(object: KubeObject): string {
  const places = ['spec.claimRef.namespace', 'spec.nodeName'].map((path) => valueAt(object, path));
  return caseNameIn([keyOf(object), ...places].join(' ')) ?? SHARED;
}

export class World {
  readonly cluster: TestSandbox['cluster'];
  /** The cluster manages itself, so the two differ only in their default namespace. */
  readonly management: AdminClient;
  readonly workload: AdminClient;
  readonly load: Load;
  private readonly store: Store;
  private readonly objects = new Map<string, Map<string, Stored>>();
  private readonly listeners = new Map<string, (object: Stored) => void>();
  private readonly sharedObjects = new Mutex();

  constructor({ cluster, management, workload }: TestSandbox) {
    this.cluster = cluster;
    this.management = management;
    this.workload = workload;
    this.load = new Load(management);
    this.store = new Store(management.kube);
    for (const [apiVersion, kinds] of Object.entries(WATCHED))
      for (const kind of kinds) this.store.follow({ apiVersion, kind });
    this.store.onChange((object) => this.note(object as Stored));
  }

  get synced(): boolean {
    return this.store.synced;
  }

  /** The objects of a case, or those of one kind. */
  of<T = Stored>(caseName: string, kind?: string): T[] {
    return [...(this.objects.get(caseName)?.values() ?? [])].filter(
      (each) => !kind || each.kind === kind,
    ) as T[];
  }

  /** The cluster as it would be if this case were alone in it. */
  sliceOf(caseName: string): Stored[] {
    return [...this.of(SHARED), ...this.of(caseName)];
  }

  /** The Cluster, or its ClusterClass. */
  only(kind: string): Stored {
    return this.of(SHARED, kind)[0] as Stored;
  }

  /** Tells of every object of the case that comes, changes or goes. */
  listen(caseName: string, listener: (object: Stored) => void): void {
    this.listeners.set(caseName, listener);
  }

  /** For work on the Cluster and its class, which one case at a time may do. */
  async alone<T>(work: () => Promise<T>): Promise<T> {
    await this.sharedObjects.acquire();
    try {
      return await work();
    } finally {
      this.sharedObjects.release();
    }
  }

  private note(object: Stored): void {
    const { kind, metadata } = object;
    const owner = ownerOf(object);
    const own = this.objects.get(owner) ?? new Map<string, Stored>();
    this.objects.set(owner, own);
    const key = `${kind} ${keyOf(object)}`;
    if (this.store.get(kind, metadata.namespace, metadata.name)) own.set(key, object);
    else own.delete(key);
    this.listeners.get(owner)?.(object);
  }
}
