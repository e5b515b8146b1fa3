/** An operation as the pages, the API and the terminal show it. */
import { clusterKey } from '@/lib/kube/cluster-ref';
import { secondsLeftOf } from './estimate';
import type { Goal, Halt, Operation, Step } from './operation';
import { canRollBack } from './planning/roll-back';
import { currentSteps, endedAt, phaseOf, waitOf, type Phase } from './schedule';
import { closedUntil } from './window';
import { describeWindow } from './window-text';
import {
  describeDistrust,
  describeGoal,
  describeHalt,
  describeStep,
  type Distrust,
} from './wording/progress';

export interface StepView {
  index: number;
  /** `NAMESPACE/NAME`. */
  cluster: string;
  group: string | null;
  groupKind: string | null;
  wave: number;
  title: string;
  phase: Step['phase'];
  machines: number;
  done: number;
  startedAt: string | null;
  endedAt: string | null;
  soakEndsAt: string | null;
  /** Only once it is the step's turn. */
  waitsFor: 'approval' | 'window' | null;
  needsApproval: boolean;
  pullRequest: string | null;
  halt: { kind: Halt['kind']; at: string; message: string; details: string[] } | null;
}

export interface OperationView {
  id: string;
  /** `unknown` for a record that cannot be read. */
  type: Goal['type'] | 'unknown';
  phase: Phase;
  title: string;
  /** Why it is never run. */
  distrust: string | null;
  startedBy: string | null;
  /** Whose rights its steps take. */
  actor: string | null;
  cancelledBy: string | null;
  reason: string | null;
  createdAt: string | null;
  endedAt: string | null;
  approvedUntil: string | null;
  window: string | null;
  opensAt: string | null;
  secondsLeft: number | null;
  hasCanaries: boolean;
  canRollBack: boolean;
  steps: StepView[];
  /** How many steps are in clusters that the caller may not see. */
  hiddenSteps: number;
}

export interface OperationDetail extends OperationView {
  /** Whether a console has lately renewed its Lease; null when that is not known. */
  hasRunner: boolean | null;
  namespace: string;
}

export interface Sight {
  sees(step: Step): boolean;
  /** A halt's details may name workloads of any namespace. */
  seesDetails(step: Step): boolean;
}

const HAS_ALL_MACHINES: Step['phase'][] = ['checking', 'soaking', 'done'];

const toTime = (ms: number | undefined): string | null => (ms ? new Date(ms).toISOString() : null);

export function toOperationView(
  operation: Operation,
  distrust: Distrust | undefined,
  sight: Sight,
  now: number,
): OperationView {
  const current = distrust ? [] : currentSteps(operation);
  const steps = operation.steps.flatMap((step, index): StepView[] => {
    if (!sight.sees(step)) return [];
    const { phase, halt, soakingSince, soakSeconds = 0 } = step;
    const wait = current.includes(step) ? waitOf(operation, step, now) : undefined;
    return [
      {
        index,
        cluster: clusterKey(step.cluster),
        group: step.group?.name ?? null,
        groupKind: step.group?.kind ?? null,
        wave: step.wave,
        title: describeStep(step),
        phase,
        machines: step.machines,
        done: HAS_ALL_MACHINES.includes(phase)
          ? step.machines
          : Math.min(step.progress?.done ?? 0, step.machines),
        startedAt: step.startedAt ?? null,
        endedAt: step.endedAt ?? null,
        soakEndsAt: soakingSince ? toTime(Date.parse(soakingSince) + soakSeconds * 1000) : null,
        waitsFor: wait === 'approval' || wait === 'window' ? wait : null,
        pullRequest: step.pullRequest ?? null,
        needsApproval: step.approval === 'needed',
        halt: halt
          ? {
              kind: halt.kind,
              at: halt.at,
              message: describeHalt(halt, step),
              details: sight.seesDetails(step) ? halt.details : [],
            }
          : null,
      },
    ];
  });
  const phase = distrust && !endedAt(operation) ? 'halted' : phaseOf(operation, now);
  const goesOn = phase === 'running' || phase === 'waiting';
  return {
    id: operation.id,
    type: operation.goal.type,
    phase,
    title: describeGoal(operation.goal),
    distrust: distrust ? describeDistrust(distrust) : null,
    startedBy: operation.startedBy,
    actor: operation.actor.username,
    cancelledBy: operation.cancelledBy ?? null,
    reason: operation.reason ?? null,
    createdAt: operation.createdAt,
    endedAt: endedAt(operation) ?? null,
    approvedUntil: operation.approvedUntil,
    window: operation.window ? describeWindow(operation.window) : null,
    opensAt: goesOn ? toTime(closedUntil(operation.window, now)) : null,
    secondsLeft: goesOn ? secondsLeftOf(operation, now) : null,
    hasCanaries: !!operation.hasCanaries,
    canRollBack: !distrust && canRollBack(operation),
    steps,
    hiddenSteps: operation.steps.length - steps.length,
  };
}

export function toUnreadableView(id: string, createdAt: string | undefined): OperationView {
  return {
    id,
    type: 'unknown',
    phase: 'halted',
    title: 'An operation that cannot be read',
    distrust: describeDistrust('unreadable'),
    startedBy: null,
    actor: null,
    cancelledBy: null,
    reason: null,
    createdAt: createdAt ?? null,
    endedAt: null,
    approvedUntil: null,
    window: null,
    opensAt: null,
    secondsLeft: null,
    hasCanaries: false,
    canRollBack: false,
    steps: [],
    hiddenSteps: 0,
  };
}
