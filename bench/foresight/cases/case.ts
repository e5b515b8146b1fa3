/** A case is plain data: groups, the workloads on them, what is stuck already, and a change. */
import type { DrainSetting } from '@/sandbox/capi/drain-rules';
import type { PodBehaviour } from '@/sandbox/annotations';
import type { Labels } from '@/sandbox/kube/object';
import type { ChangeName } from './changes';
import type { SituationName } from './situations';

export const TIER = 'node.cluster.x-k8s.io/tier';
export const TAINT_KEY = 'dedicated';

/** A label that only the nodes of one case have, so that a rule which counts all nodes leaves other cases out. */
export const rackKeyOf = (caseName: string): string => `node.cluster.x-k8s.io/${caseName}-rack`;

export interface GroupCase {
  name: string;
  replicas: number;
  cpus: number;
  zone: string;
  tier: string;
  tainted: boolean;
  strategy: object;
  deleteOrder: string;
  drainTimeoutSeconds?: number;
  attachLimit?: number;
  /** Its provider is one that Nodedeck has no definition of. */
  unknownProvider: boolean;
}

export interface VolumeCase {
  /** One of the sandbox's classes, or of `setup/manifests.ts`. `zone-label` is a volume made by hand. */
  storageClass: string;
  accessMode?: string;
  /** Each pod gets a new claim, which is unbound when the pod is scheduled. */
  ephemeral?: boolean;
  /** All apps of the namespace that say so use one claim. */
  shared?: boolean;
}

export interface AppCase {
  name: string;
  namespace: string;
  kind: 'Deployment' | 'StatefulSet' | 'DaemonSet' | 'Pod';
  replicas: number;
  ordered?: boolean;
  requests?: Labels;
  /** The spec of each budget on it, less the selector. */
  budgets: object[];
  /** Node labels that it needs besides its case's. */
  needs?: Labels;
  labels?: Labels;
  tolerations?: { key?: string; operator: string; effect?: string; tolerationSeconds?: number }[];
  hostPort?: number;
  volume?: VolumeCase;
  emptyDir?: boolean;
  behaviour?: PodBehaviour;
  drainRule?: DrainSetting & { byNamespace?: boolean; forOtherMachines?: boolean };
  affinity?: object;
  podSpec?: object;
}

export interface Case {
  name: string;
  /** The change is to the first. */
  groups: [GroupCase, ...GroupCase[]];
  /** Whether a ClusterClass builds the groups. */
  fromClass: boolean;
  apps: AppCase[];
  situation?: SituationName;
  changeName: ChangeName;
  /** Chooses among the change's variants: which node, how many machines, what size. */
  variant: number;
}

/** The case that an object belongs to has its name in the object's name, namespace or claim. */
export const caseNameIn = (text: string): string | undefined => /\bcase-\d+\b/.exec(text)?.[0];
