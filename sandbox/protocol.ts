// The messages between the sandbox program and the process that launched it.
import type { Crd } from '@/sandbox/crds/define';
import type { KeyPair } from '@/sandbox/host/certificates';
import type { Setup } from '@/sandbox/scenarios';

export const FLEET = ['staging', 'edge-east', 'edge-west', 'analytics'] as const;

export type ClusterName = 'management' | 'production' | (typeof FLEET)[number];

export type Kubeconfigs = { management: string } & Partial<Record<ClusterName, string>>;

/** The repository of the scenario `gitops`, and the account that owns it. */
export interface GitAccess {
  url: string;
  user: string;
  password: string;
  token: string;
}

export interface Commands {
  /** `crds` take the place of the sandbox's own of the same name. */
  start(request: { setup: Setup; crds: Crd[] }): Promise<Kubeconfigs>;
  gitAccess(request: object): Promise<GitAccess | undefined>;
  stopApiServer(request: { cluster: ClusterName }): Promise<void>;
  startApiServer(request: { cluster: ClusterName }): Promise<void>;
  restartEtcd(request: { cluster: ClusterName }): Promise<void>;
  issueCertificate(request: { cluster: ClusterName; user: string; groups: string[] }): Promise<KeyPair>;
}

export interface Call {
  id: number;
  command: keyof Commands;
  request: unknown;
}

export type Report =
  | { type: 'progress'; line: string }
  | { type: 'reply'; id: number; result?: unknown; error?: string }
  | { type: 'fatal'; error: string };
