/** What becomes of a step that has written, given how the cluster stands. */
import { ended } from './decisions';
import type { Halt, Step } from './operation';
import type { Standing } from './standing';

const MOST_DETAILS = 5;
const LONGEST_DETAIL = 500;

/** The first cause stays until somebody resumes. */
export function halted(step: Step, kind: Halt['kind'], details: string[], now: number): Step {
  const shown = details.slice(0, MOST_DETAILS).map((detail) => detail.slice(0, LONGEST_DETAIL));
  return step.halt ? step : { ...step, halt: { kind, at: new Date(now).toISOString(), details: shown } };
}

function whileRunning(step: Step, standing: Standing, now: number): Step {
  const { done, mark, failure, stopped, frozen, deadlineMs } = standing;
  if (!step.progress || mark > step.progress.mark)
    return { ...step, progress: { done, mark, at: new Date(now).toISOString() } };
  // A drain of single nodes waits for a budget for as long as it takes.
  if (!step.group) return step;
  if (frozen) return halted(step, 'frozen', [], now);
  if (stopped) return halted(step, 'drain-stopped', stopped, now);
  if (failure) return halted(step, 'stalled', [failure], now);
  return now - Date.parse(step.progress.at) > deadlineMs ? halted(step, 'stalled', [], now) : step;
}

/** A soak starts anew after trouble. The deadline counts from the first trouble, so that a flapping workload halts too. */
function atTheGate(step: Step, { finished, unhealthy, deadlineMs }: Standing, now: number): Step {
  const moment = new Date(now).toISOString();
  if (!finished || unhealthy.length > 0) {
    const { soakingSince, troubleSince = moment, ...rest } = step;
    const checking: Step = { ...rest, phase: 'checking', troubleSince };
    return now - Date.parse(troubleSince) > deadlineMs
      ? halted(checking, 'unhealthy', unhealthy, now)
      : checking;
  }
  const { soakSeconds = 0, soakingSince = moment } = step;
  if (now - Date.parse(soakingSince) >= soakSeconds * 1000) return ended(step, 'done', moment);
  // Trouble before the soak is the workloads' ordinary start, and does not count against it.
  return {
    ...step,
    phase: 'soaking',
    soakingSince,
    ...(!step.soaked && { troubleSince: undefined, soaked: true }),
  };
}

/** A halted step is still followed, and can still end. */
export function advance(step: Step, standing: Standing, now: number): Step {
  if (step.phase !== 'running') return atTheGate(step, standing, now);
  if (!standing.finished) return whileRunning(step, standing, now);
  return step.group ? atTheGate(step, standing, now) : ended(step, 'done', new Date(now).toISOString());
}
