import type { ClusterName } from '@/sandbox/protocol';
import type { Size } from '@/sandbox/seed/templates';

export interface GroupShape {
  replicas: number;
  size: Size;
}

export interface WorkerShape extends GroupShape {
  name: string;
  role: string;
  healthCheck?: boolean;
}

export interface ClusterShape {
  name: ClusterName;
  namespace: string;
  controlPlane: GroupShape;
  workers: WorkerShape[];
}

export const SMALL = { numCPUs: 2, memoryMiB: 8192, diskGiB: 40 };
export const MEDIUM = { numCPUs: 4, memoryMiB: 16_384, diskGiB: 80 };

const workers = (infra: number, others: number, size: Size): WorkerShape[] => [
  { name: 'infra', role: 'infra', replicas: infra, size },
  { name: 'default', role: 'worker', replicas: others, size, healthCheck: true },
];

export const SHAPES: Record<ClusterName, ClusterShape> = {
  management: {
    name: 'management',
    namespace: 'management',
    controlPlane: { replicas: 1, size: SMALL },
    workers: workers(1, 2, SMALL),
  },
  production: {
    name: 'production',
    namespace: 'fleet',
    controlPlane: { replicas: 3, size: { ...SMALL, numCPUs: 4 } },
    workers: workers(2, 3, MEDIUM),
  },
};

export const roleLabel = (role: string): string => `node-role.kubernetes.io/${role}`;
