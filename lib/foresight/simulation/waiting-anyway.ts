/** What the change is not to blame for. */
import type { Steps } from '@/lib/base/steps';
import type { Pod } from '@/lib/kube/pod';
import { isRescheduled } from '@/lib/foresight/affected-pods';
import type { InitialState } from './initial-state';
import { overlaps, PodLifecycle } from './pod-lifecycle';
import { variationOf } from './variation';

/** The pods that are Pending, and those that are stopping and whose successors find no node without the change either. */
export function* waitingAnyway(initial: InitialState): Steps<Pod[]> {
  // A pod with a finalizer may stop only because the change removes it.
  const stopping = initial.terminating.filter((pod) => !pod.deletion?.finalizers.length);
  if (!stopping.some((pod) => isRescheduled(pod) && !overlaps(pod))) return initial.pending;
  const start = { ...initial, terminating: stopping, pending: [] };
  const pods = new PodLifecycle(start, initial.withoutChange(), variationOf(0));
  yield* pods.finishStopping();
  yield* pods.scheduleAll();
  // Whom a successor preempts is left to chance, so no victim is excused.
  return [...initial.pending, ...pods.waiting.filter((pod) => !pods.preempted.has(pod.uid))];
}
