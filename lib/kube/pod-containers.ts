/** The state of a pod's containers, as its kubelet reports it. */
import type { KubeObject } from './object';
import { fieldsAt, listAt, numberAt, stringAt, valueAt } from '@/lib/base/path';

export interface Exit {
  code: number;
  signal?: number;
  reason?: string;
  message?: string;
  at?: string;
}

export interface Container {
  name: string;
  /** A sidecar is an init container that keeps running. */
  role: 'init' | 'sidecar' | 'app';
  ready: boolean;
  started: boolean;
  running: boolean;
  restarts: number;
  waiting?: { reason?: string; message?: string };
  exit?: Exit;
  /** How the run before this one ended. */
  lastExit?: Exit;
}

function exitIn(status: unknown, state: 'state' | 'lastState'): Exit | undefined {
  const terminated = fieldsAt(status, [state, 'terminated']);
  return (
    terminated && {
      code: numberAt(terminated, ['exitCode']) ?? 0,
      signal: numberAt(terminated, ['signal']),
      reason: stringAt(terminated, ['reason']) || undefined,
      message: stringAt(terminated, ['message']),
      at: stringAt(terminated, ['finishedAt']),
    }
  );
}

const nameOf = (container: unknown): string => stringAt(container, ['name']) ?? '';

function toContainer(status: unknown, role: Container['role']): Container {
  const waiting = fieldsAt(status, ['state', 'waiting']);
  return {
    name: nameOf(status),
    role,
    ready: valueAt(status, ['ready']) === true,
    started: valueAt(status, ['started']) === true,
    running: !!fieldsAt(status, ['state', 'running']),
    restarts: numberAt(status, ['restartCount']) ?? 0,
    waiting: waiting && {
      reason: stringAt(waiting, ['reason']) || undefined,
      message: stringAt(waiting, ['message']),
    },
    exit: exitIn(status, 'state'),
    lastExit: exitIn(status, 'lastState'),
  };
}

/** Only containers that have a status are listed. `sidecarCount` counts those of the spec. */
export function containersOf(pod: KubeObject): {
  inits: Container[];
  apps: Container[];
  sidecarCount: number;
} {
  const sidecars = listAt(pod, ['spec', 'initContainers'])
    .filter((container) => stringAt(container, ['restartPolicy']) === 'Always')
    .map(nameOf);
  return {
    inits: listAt(pod, ['status', 'initContainerStatuses']).map((status) =>
      toContainer(status, sidecars.includes(nameOf(status)) ? 'sidecar' : 'init'),
    ),
    apps: listAt(pod, ['status', 'containerStatuses']).map((status) => toContainer(status, 'app')),
    sidecarCount: sidecars.length,
  };
}
