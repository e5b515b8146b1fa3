import { type PodBehaviour, SIMULATE } from '@/sandbox/annotations';
import { type Condition, mergeConditions } from '@/sandbox/kube/conditions';
import type { Container, Node, Pod } from '@/sandbox/kube/core';
import { annotationOf, controllerOf, timestamp } from '@/sandbox/kube/object';

export function behaviourOf(pod: Pod): PodBehaviour {
  const chosen = annotationOf(pod, SIMULATE.pod) as PodBehaviour | undefined;
  return chosen ?? (controllerOf(pod)?.kind === 'Job' ? 'complete' : 'run');
}

const PHASES: Partial<Record<PodBehaviour, string>> = {
  complete: 'Succeeded',
  fail: 'Failed',
  'image-pull': 'Pending',
};

function ended(exitCode: number): object {
  const reason = exitCode === 0 ? 'Completed' : 'Error';
  return { terminated: { exitCode, reason, startedAt: timestamp(), finishedAt: timestamp() } };
}

function containerStatus(pod: Pod, { name, image }: Container, behaviour: PodBehaviour): { ready: boolean } {
  const common = { name, image, imageID: '', ready: false, started: false, restartCount: 0 };
  const running = { started: true, state: { running: { startedAt: timestamp() } } };
  const backOff = `back-off 5m0s restarting failed container=${name} pod=${pod.metadata.name}`;
  const outcomes: Partial<Record<PodBehaviour, object>> = {
    unready: running,
    complete: { state: ended(0) },
    fail: { state: ended(1) },
    'image-pull': {
      state: { waiting: { reason: 'ImagePullBackOff', message: `Back-off pulling image "${image}"` } },
    },
    crash: {
      restartCount: 7,
      state: { waiting: { reason: 'CrashLoopBackOff', message: backOff } },
      lastState: ended(1),
    },
  };
  return { ...common, ...(outcomes[behaviour] ?? { ...running, ready: true }) };
}

/** The status that a pod gets once and keeps. */
export function startedStatus(pod: Pod, node: Node, podNumber: number): NonNullable<Pod['status']> {
  const behaviour = behaviourOf(pod);
  const containerStatuses = pod.spec.containers.map((container) =>
    containerStatus(pod, container, behaviour),
  );
  const ready = containerStatuses.every((container) => container.ready);
  const readiness = (type: string): Condition =>
    ready
      ? { type, status: 'True' }
      : { type, status: 'False', reason: behaviour === 'complete' ? 'PodCompleted' : 'ContainersNotReady' };
  const hostIP = node.status?.addresses?.find(({ type }) => type === 'InternalIP')?.address;
  const ownIP = node.spec.podCIDR?.match(/^\d+\.\d+\.\d+\./)?.[0].concat(`${(podNumber % 250) + 2}`);
  return {
    phase: PHASES[behaviour] ?? 'Running',
    startTime: timestamp(),
    hostIP,
    podIP: pod.spec.hostNetwork ? hostIP : ownIP,
    containerStatuses,
    initContainerStatuses: pod.spec.initContainers?.map((container) =>
      containerStatus(pod, container, container.restartPolicy === 'Always' ? 'run' : 'complete'),
    ),
    conditions: mergeConditions(pod.status?.conditions, [
      { type: 'PodScheduled', status: 'True' },
      { type: 'Initialized', status: 'True' },
      readiness('ContainersReady'),
      readiness('Ready'),
    ]),
  };
}
