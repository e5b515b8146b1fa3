// Cluster API's kinds in their v1beta2 shape, which is all that the simulators see.
import type { Condition } from '@/sandbox/kube/conditions';
import type { NodeAddress, Taint } from '@/sandbox/kube/core';
import type { JsonObject } from '@/sandbox/kube/json';
import type { KubeObject, TemplateMetadata } from '@/sandbox/kube/object';
import type { Selector } from '@/sandbox/kube/selector';

export type IntOrPercent = number | string;

export interface Reference {
  apiGroup: string;
  kind: string;
  name: string;
}

export interface VersionedReference {
  apiVersion: string;
  kind: string;
  name: string;
}

export interface Status {
  conditions?: Condition[];
  observedGeneration?: number;
  deprecated?: { v1beta1?: { conditions?: Condition[]; [counter: string]: unknown } };
  [field: string]: unknown;
}

export interface CapiObject extends KubeObject {
  status?: Status;
}

export interface Timeouts {
  nodeDrainTimeoutSeconds?: number;
  nodeVolumeDetachTimeoutSeconds?: number;
  nodeDeletionTimeoutSeconds?: number;
}

export interface MachineTaint extends Taint {
  propagation: string;
}

/** The settings that reach a machine without replacing it. */
export interface InPlaceSettings {
  deletion?: Timeouts;
  minReadySeconds?: number;
  readinessGates?: { conditionType: string; polarity?: string }[];
  taints?: MachineTaint[];
}

export interface MachineSpec extends InPlaceSettings {
  clusterName: string;
  version?: string;
  failureDomain?: string;
  providerID?: string;
  infrastructureRef: Reference;
  bootstrap: { configRef?: Reference; dataSecretName?: string };
}

export interface Machine extends CapiObject {
  spec: MachineSpec;
  status?: Status & {
    nodeRef?: { name: string };
    certificatesExpiryDate?: string;
    deletion?: { nodeDrainStartTime?: string; waitForNodeVolumeDetachStartTime?: string };
  };
}

interface GroupSpec {
  clusterName: string;
  replicas?: number;
  selector: Selector;
  template: { metadata?: TemplateMetadata; spec: MachineSpec };
  deletion?: { order?: string };
}

export interface MachineSet extends CapiObject {
  spec: GroupSpec;
}

export interface Rollout {
  after?: string;
  strategy?: { type?: string; rollingUpdate?: { maxSurge?: IntOrPercent; maxUnavailable?: IntOrPercent } };
}

export interface MachineDeployment extends CapiObject {
  spec: GroupSpec & {
    paused?: boolean;
    rollout?: Rollout;
    remediation?: { maxInFlight?: IntOrPercent };
    /** Only in v1beta1, as is `progressDeadlineSeconds`. */
    revisionHistoryLimit?: number;
    progressDeadlineSeconds?: number;
  };
}

interface KubeadmPhase {
  nodeRegistration?: {
    name?: string;
    kubeletExtraArgs?: { name: string; value: string }[];
    taints?: Taint[];
  };
  patches?: { directory?: string };
}

export interface KubeadmConfigSpec {
  clusterConfiguration?: JsonObject;
  initConfiguration?: KubeadmPhase;
  joinConfiguration?: KubeadmPhase;
  files?: { path: string; content?: string; encoding?: string }[];
  preKubeadmCommands?: string[];
}

export interface KubeadmConfig extends CapiObject {
  spec?: KubeadmConfigSpec;
}

export interface KubeadmControlPlane extends CapiObject {
  spec: {
    replicas?: number;
    version: string;
    kubeadmConfigSpec?: KubeadmConfigSpec;
    machineTemplate: {
      metadata?: TemplateMetadata;
      spec: InPlaceSettings & { infrastructureRef: Reference };
    };
    rollout?: Rollout & { before?: { certificatesExpiryDays?: number } };
    remediation?: { maxRetry?: number; retryPeriodSeconds?: number; minHealthyPeriodSeconds?: number };
  };
  status?: Status & {
    version?: string;
    initialization?: { controlPlaneInitialized?: boolean };
    lastRemediation?: { machine: string; time: string; retryCount: number };
  };
}

export interface UnhealthyCondition {
  type: string;
  status: string;
  timeoutSeconds: number;
}

export interface HealthCheckSettings {
  checks?: {
    nodeStartupTimeoutSeconds?: number;
    unhealthyNodeConditions?: UnhealthyCondition[];
    unhealthyMachineConditions?: UnhealthyCondition[];
  };
  remediation?: {
    triggerIf?: { unhealthyLessThanOrEqualTo?: IntOrPercent; unhealthyInRange?: string };
    templateRef?: VersionedReference;
  };
}

export interface MachineHealthCheck extends CapiObject {
  spec: HealthCheckSettings & { clusterName: string; selector: Selector };
}

export interface Template extends KubeObject {
  spec: { template: { metadata?: TemplateMetadata; spec?: JsonObject } };
}

/** A provider's machine or cluster. It is never converted, so either contract may show. */
export interface Infrastructure extends KubeObject {
  spec?: JsonObject & { providerID?: string };
  status?: {
    ready?: boolean;
    initialization?: { provisioned?: boolean };
    addresses?: NodeAddress[];
    conditions?: Condition[];
    failureDomains?: unknown;
  };
}

export const isProvisioned = (object: Infrastructure | undefined): boolean =>
  Boolean(object?.status?.initialization?.provisioned ?? object?.status?.ready);
