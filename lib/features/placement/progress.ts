/** How far a workload's pods have followed its template. */
import { conditionsAt, findCondition } from '@/lib/kube/conditions';
import type { KubeObject } from '@/lib/kube/object';
import { numberAt, stringAt, valueAt } from '@/lib/base/path';
import type { Pod } from '@/lib/kube/pod';
import { selectorMatches } from '@/lib/kube/selector';
import type { WorkloadId } from './workload';

/** A Deployment's default. The other kinds have no deadline of their own. */
const DEADLINE_MS = 600_000;

/** What a workload's pods wait for before they follow a new template. */
export type RolloutHold = 'next-run' | 'resume' | 'pod-deletion' | 'scale-up';

export interface Rollout {
  selector: unknown;
  /** Missing for a CronJob. */
  pods?: { desired: number; updated: number; ready: number };
  underWay: boolean;
  pastDeadline: boolean;
  /** Set when a new template restarts no pod now. */
  held?: RolloutHold;
}

export type Progress = 'settled' | 'restarting' | 'waiting' | 'pending' | 'failed';

function holdOf(object: KubeObject, desired: number): RolloutHold | undefined {
  if (object.kind === 'CronJob') return 'next-run';
  if (valueAt(object, ['spec', 'paused']) === true) return 'resume';
  if (stringAt(object, ['spec', 'updateStrategy', 'type']) === 'OnDelete') return 'pod-deletion';
  return desired === 0 && object.kind !== 'DaemonSet' ? 'scale-up' : undefined;
}

export function rolloutOf(object: KubeObject): Rollout {
  const status = (field: string): number => numberAt(object, ['status', field]) ?? 0;
  const pods =
    object.kind === 'DaemonSet'
      ? {
          desired: status('desiredNumberScheduled'),
          updated: status('updatedNumberScheduled'),
          ready: status('numberReady'),
        }
      : {
          desired: numberAt(object, ['spec', 'replicas']) ?? 1,
          updated: status('updatedReplicas'),
          ready: status('readyReplicas'),
        };
  const common = { selector: valueAt(object, ['spec', 'selector']), held: holdOf(object, pods.desired) };
  if (object.kind === 'CronJob') return { ...common, underWay: false, pastDeadline: false };

  const seen = status('observedGeneration') >= (object.metadata.generation ?? 0);
  const spared = numberAt(object, ['spec', 'updateStrategy', 'rollingUpdate', 'partition']) ?? 0;
  const oldPodsLeft = object.kind === 'Deployment' && status('replicas') > pods.updated;
  return {
    ...common,
    pods,
    underWay: !seen || oldPodsLeft || pods.updated < pods.desired - spared,
    pastDeadline:
      seen && findCondition(conditionsAt(object), 'Progressing')?.reason === 'ProgressDeadlineExceeded',
  };
}

export function runsPod(
  { kind, name }: WorkloadId,
  { selector }: Pick<Rollout, 'selector'>,
  { owner, labels }: Pod,
): boolean {
  if (kind === 'CronJob') return owner?.kind === 'Job' && owner.name.replace(/-\d+$/, '') === name;
  if (kind === 'Deployment') return owner?.kind === 'ReplicaSet' && selectorMatches(selector, labels);
  return owner?.kind === kind && owner.name === name;
}

export function progressOf(
  { kind }: WorkloadId,
  rollout: Rollout,
  unscheduled: Pick<Pod, 'createdAt'>[],
  now: number,
): Progress {
  const overdue = unscheduled.some(({ createdAt = '' }) => now - Date.parse(createdAt) > DEADLINE_MS);
  if (kind === 'Deployment' ? rollout.pastDeadline : overdue) return 'failed';
  if (unscheduled.length > 0) return 'pending';
  if (!rollout.underWay) return 'settled';
  return rollout.held ? 'waiting' : 'restarting';
}
