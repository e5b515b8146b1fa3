import type {
  CapiObject,
  HealthCheckSettings,
  InPlaceSettings,
  IntOrPercent,
  Reference,
  Rollout,
  Status,
  Timeouts,
  VersionedReference,
} from '@/sandbox/api/types';
import { type JsonObject, withoutEmpty } from '@/sandbox/kube/json';
import type { TemplateMetadata } from '@/sandbox/kube/object';
import type { Store } from '@/sandbox/kube/store';

export interface FailureDomain {
  name: string;
  controlPlane?: boolean;
}

export interface Variable {
  name: string;
  value: unknown;
}

/** What a topology and its class can both say about a group. */
export interface GroupSettings extends InPlaceSettings {
  metadata?: TemplateMetadata;
  failureDomain?: string;
  deletion?: Timeouts & { order?: string };
  rollout?: Rollout;
  healthCheck?: HealthCheckSettings & { enabled?: boolean; remediation?: { maxInFlight?: IntOrPercent } };
}

export interface TopologyEntry extends GroupSettings {
  replicas?: number;
  variables?: { overrides?: Variable[] };
}

export interface WorkerEntry extends TopologyEntry {
  name: string;
  class: string;
}

export interface Topology {
  classRef: { name: string; namespace?: string };
  version: string;
  variables?: Variable[];
  controlPlane?: TopologyEntry;
  workers?: { machineDeployments?: WorkerEntry[] };
}

export interface Cluster extends CapiObject {
  spec?: {
    paused?: boolean;
    clusterNetwork?: JsonObject;
    controlPlaneEndpoint?: { host: string; port: number };
    controlPlaneRef?: Reference;
    infrastructureRef?: Reference;
    topology?: Topology;
  };
  status?: Status & {
    failureDomains?: FailureDomain[];
    initialization?: { infrastructureProvisioned?: boolean };
  };
}

interface TemplateReference {
  templateRef: VersionedReference;
}

export interface WorkerClass extends GroupSettings {
  class: string;
  bootstrap: TemplateReference;
  infrastructure: TemplateReference;
}

export interface PatchDefinition {
  selector: {
    apiVersion: string;
    kind: string;
    matchResources: {
      controlPlane?: boolean;
      infrastructureCluster?: boolean;
      machineDeploymentClass?: { names?: string[] };
    };
  };
  jsonPatches: {
    op: string;
    path: string;
    value?: unknown;
    valueFrom?: { variable?: string; template?: string };
  }[];
}

export interface ClusterClass extends CapiObject {
  spec: {
    infrastructure: TemplateReference;
    controlPlane: TemplateReference & GroupSettings & { machineInfrastructure: TemplateReference };
    workers?: { machineDeployments?: WorkerClass[] };
    variables?: { name: string; required: boolean; schema: { openAPIV3Schema: JsonObject } }[];
    patches?: { name: string; enabledIf?: string; definitions?: PatchDefinition[] }[];
  };
}

export function classOf(store: Store, cluster: Cluster): ClusterClass | undefined {
  const { name, namespace = cluster.metadata.namespace } = cluster.spec?.topology?.classRef ?? {};
  return store.get('ClusterClass', namespace, name);
}

export const workerClassOf = (clusterClass: ClusterClass, entry: WorkerEntry): WorkerClass | undefined =>
  clusterClass.spec.workers?.machineDeployments?.find((candidate) => candidate.class === entry.class);

/** Whether a health check says more than on or off. An entry's then replaces the class's as a whole. */
export const definesHealthCheck = ({ healthCheck }: GroupSettings): boolean =>
  withoutEmpty({ ...healthCheck, enabled: undefined }) !== undefined;
