import type { Labels } from '@/sandbox/kube/object';
import type { ClusterName } from '@/sandbox/protocol';
import { IMAGE, VERSION, type Size } from '@/sandbox/seed/templates';

export interface GroupShape {
  replicas: number;
  size: Size;
}

export interface WorkerShape extends GroupShape {
  name: string;
  role: string;
  healthCheck?: boolean;
  progressDeadlineSeconds?: number;
}

export interface ClusterShape {
  name: ClusterName;
  namespace: string;
  controlPlane: GroupShape;
  workers: WorkerShape[];
  /** The Cluster has them in the scenario `fleet`. */
  labels: Labels;
  withClass?: true;
}

export const SMALL = { numCPUs: 2, memoryMiB: 8192, diskGiB: 40 };
export const MEDIUM = { numCPUs: 4, memoryMiB: 16_384, diskGiB: 80 };

const workers = (infra: number, others: number, size: Size): WorkerShape[] => [
  { name: 'infra', role: 'infra', replicas: infra, size },
  { name: 'default', role: 'worker', replicas: others, size, healthCheck: true },
];

/** A cluster of the fleet. A broken image shows as a stall within a minute. */
const small = (name: ClusterName, labels: Labels, image = IMAGE): ClusterShape => ({
  name,
  namespace: name,
  labels,
  controlPlane: { replicas: 1, size: { ...SMALL, image } },
  workers: [
    { name: 'default', role: 'worker', replicas: 2, size: { ...SMALL, image }, progressDeadlineSeconds: 60 },
  ],
});

const OLDER_IMAGE = `ubuntu-2204-kube-${VERSION}-r2`;

export const SHAPES: Record<ClusterName, ClusterShape> = {
  management: {
    name: 'management',
    namespace: 'management',
    controlPlane: { replicas: 1, size: SMALL },
    workers: workers(1, 2, SMALL),
    labels: { env: 'management' },
  },
  production: {
    name: 'production',
    namespace: 'fleet',
    controlPlane: { replicas: 3, size: { ...SMALL, numCPUs: 4 } },
    workers: workers(2, 3, MEDIUM),
    labels: { env: 'production', region: 'east' },
  },
  staging: small('staging', { env: 'staging', region: 'east' }),
  'edge-east': small('edge-east', { env: 'production', tier: 'edge', region: 'east' }, OLDER_IMAGE),
  'edge-west': small('edge-west', { env: 'production', tier: 'edge', region: 'west' }, OLDER_IMAGE),
  analytics: { ...small('analytics', { env: 'production', region: 'west' }), withClass: true },
};

export const roleLabel = (role: string): string => `node-role.kubernetes.io/${role}`;

/** v1beta2 has no field for the deadline, so it stands where the console keeps it. */
export function annotationsOf({ progressDeadlineSeconds }: WorkerShape): Labels | undefined {
  if (!progressDeadlineSeconds) return undefined;
  return { 'nodedeck.dev/rollout': JSON.stringify({ version: 1, progressDeadlineSeconds }) };
}
