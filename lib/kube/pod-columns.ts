/** READY, STATUS and RESTARTS of `kubectl get pods`, by the rules of the table printer of Kubernetes 1.34. */
import { conditionsAt, type Condition } from './conditions';
import type { KubeObject } from './object';
import { listAt, stringAt } from '@/lib/base/path';
import { containersOf, type Container, type Exit } from './pod-containers';

export interface PodColumns {
  status: string;
  readyContainers: number;
  /** App containers and sidecars. */
  containers: number;
  restarts: number;
  lastRestartAt?: string;
}

function exitWord({ reason, signal, code }: Exit): string {
  return reason ?? (signal ? `Signal:${signal}` : `ExitCode:${code}`);
}

function holds(conditions: Condition[], type: string): boolean {
  return conditions.some((condition) => condition.type === type && condition.status === 'True');
}

function isPassed({ role, started, exit }: Container): boolean {
  return exit?.code === 0 || (role === 'sidecar' && started);
}

function initWord({ exit, waiting }: Container, progress: string): string {
  if (exit) return exitWord(exit);
  return waiting?.reason && waiting.reason !== 'PodInitializing' ? waiting.reason : progress;
}

function appWord({ waiting, exit }: Container): string | undefined {
  return waiting?.reason ?? (exit && exitWord(exit));
}

function isServing(container: Container): boolean {
  return container.ready && container.running && !appWord(container);
}

function appStatus(apps: Container[], fallback: string, podReady: boolean): string {
  const status = apps.map(appWord).find(Boolean) ?? fallback;
  // One container that finished does not complete the pod.
  if (status !== 'Completed' || !apps.some(isServing)) return status;
  return podReady ? 'Running' : 'NotReady';
}

function deletionStatus(pod: KubeObject): string | undefined {
  if (!pod.metadata.deletionTimestamp) return undefined;
  if (stringAt(pod, ['status', 'reason']) === 'NodeLost') return 'Unknown';
  const phase = stringAt(pod, ['status', 'phase']);
  return phase === 'Succeeded' || phase === 'Failed' ? undefined : 'Terminating';
}

export function podColumns(pod: KubeObject): PodColumns {
  const conditions = conditionsAt(pod);
  const { inits, apps, sidecarCount } = containersOf(pod);
  const gated = conditions.some(
    ({ type, reason }) => type === 'PodScheduled' && reason === 'SchedulingGated',
  );
  const own = stringAt(pod, ['status', 'reason']) || (stringAt(pod, ['status', 'phase']) ?? 'Unknown');

  const stop = inits.findIndex((container) => !isPassed(container));
  const blocking = inits[stop];
  const reached = blocking ? inits.slice(0, stop + 1) : inits;
  const sidecars = reached.filter(({ role }) => role === 'sidecar');
  const progress = `${stop}/${listAt(pod, ['spec', 'initContainers']).length}`;
  const early = blocking ? `Init:${initWord(blocking, progress)}` : gated ? 'SchedulingGated' : own;

  const initialized = !blocking || holds(conditions, 'Initialized');
  const counted = initialized ? [...sidecars, ...apps] : reached;
  const readySidecars = sidecars.filter(({ started, ready, exit }) => started && ready && exit?.code !== 0);
  return {
    status: deletionStatus(pod) ?? (initialized ? appStatus(apps, early, holds(conditions, 'Ready')) : early),
    readyContainers: readySidecars.length + (initialized ? apps.filter(isServing).length : 0),
    containers: listAt(pod, ['spec', 'containers']).length + sidecarCount,
    restarts: counted.reduce((sum, { restarts }) => sum + restarts, 0),
    lastRestartAt: counted
      .flatMap(({ lastExit }) => lastExit?.at ?? [])
      .sort()
      .at(-1),
  };
}
