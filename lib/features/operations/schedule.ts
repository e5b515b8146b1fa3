/** Which steps have their turn, and what they wait for. */
import { uniqBy } from 'es-toolkit';
import { clusterKey } from '@/lib/kube/cluster-ref';
import type { Operation, Step } from './operation';
import { closedUntil } from './window';

export type Phase = 'waiting' | 'running' | 'halted' | 'succeeded' | 'cancelled';

export function isOver({ phase }: Pick<Step, 'phase'>): boolean {
  return phase === 'done' || phase === 'skipped' || phase === 'cancelled';
}

export function hasEnded({ steps }: Operation): boolean {
  return steps.every(isOver);
}

export function endedAt(operation: Operation): string | undefined {
  if (!hasEnded(operation)) return undefined;
  const times = operation.steps.map((step) => step.endedAt ?? operation.createdAt);
  return times.sort().at(-1);
}

/** In the first wave that has work left, the first open step of each cluster. */
export function currentSteps({ steps }: Operation): Step[] {
  const open = steps.filter((step) => !isOver(step));
  const wave = Math.min(...open.map((step) => step.wave));
  return uniqBy(
    open.filter((step) => step.wave === wave),
    ({ cluster }) => clusterKey(cluster),
  );
}

function isHalted({ steps }: Operation): boolean {
  return steps.some(({ halt }) => halt);
}

export function hasTermEnded({ approvedUntil }: Operation, now: number): boolean {
  return now >= Date.parse(approvedUntil);
}

/** What keeps a step whose turn it is from starting. */
export function waitOf(
  operation: Operation,
  step: Step,
  now: number,
): 'halt' | 'approval' | 'window' | undefined {
  if (step.phase !== 'pending') return undefined;
  if (isHalted(operation)) return 'halt';
  if (step.approval === 'needed') return 'approval';
  return closedUntil(operation.window, now) ? 'window' : undefined;
}

export function phaseOf(operation: Operation, now: number): Phase {
  if (operation.cancelledBy) return 'cancelled';
  if (hasEnded(operation)) return 'succeeded';
  if (isHalted(operation)) return 'halted';
  return currentSteps(operation).every((step) => waitOf(operation, step, now)) ? 'waiting' : 'running';
}
