/** The words for an operation, its steps and its halts. */
import { count } from '@/lib/base/text';
import type { Goal, Halt, Step } from '@/lib/features/operations/operation';

export type Distrust = 'unreadable' | 'other-key' | 'altered' | 'replayed';

const nodeCount = (nodes: string[]): string =>
  nodes.length === 1 ? nodes.join() : count(nodes.length, 'node');

export function describeGoal(goal: Goal): string {
  switch (goal.type) {
    case 'upgrade':
      return `Upgrade to ${goal.version}`;
    case 'replace-image':
      return 'Replace image';
    case 'move-group':
      return `Move ${goal.from} to ${goal.to}`;
    case 'roll-back':
      return `Roll back the operation ${goal.operation}`;
    case 'drain':
      return `Drain ${nodeCount(goal.nodes)}`;
  }
}

export function describeUpgrade(
  group: string,
  { version, image }: { version?: string; image?: string },
): string {
  return version ? `Take ${group} to ${version}` : `Give ${group} the image ${image}`;
}

export function describeStep({ change, machines }: Pick<Step, 'change' | 'machines'>): string {
  switch (change.type) {
    case 'upgrade-group':
      return describeUpgrade(change.group.name, change);
    case 'create-group':
      return `Create ${change.name}`;
    case 'cordon-group':
      return `Cordon ${change.group.name}`;
    case 'uncordon-group':
      return `Uncordon ${change.group.name}`;
    case 'drain-group':
      return `Drain ${count(machines, 'node')} of ${change.group.name}`;
    case 'drain-nodes':
      return `Drain ${nodeCount(change.nodes)}`;
    case 'delete-group':
      return `Delete ${change.group.name}`;
  }
}

const HALTS: Record<Halt['kind'], (group: string) => string> = {
  worse: () => 'The step has not started, because its new review shows something that was not approved.',
  refused: () => 'The step was refused.',
  stalled: (group) => `${group} has stopped making progress.`,
  unhealthy: (group) =>
    `${group}, or a workload that was healthy before the step, has not become healthy again.`,
  'drain-stopped': () => 'The drain has ended, and these nodes are not empty.',
  frozen: () => 'The cluster is frozen. Lift the freeze, and then resume.',
  unreachable: () => 'Nodedeck cannot see how the cluster stands.',
  'term-ended': () => 'The approval has reached the end of its term. Resume to give a new one.',
};

export function describeHalt({ kind }: Halt, { group }: Step): string {
  return HALTS[kind](group?.name ?? 'The drain');
}

const DISTRUST: Record<Distrust, string> = {
  unreadable: 'Its record is damaged, or a later release of Nodedeck wrote it.',
  'other-key':
    'It was signed with another key: by a console on another computer, or before the session secret was changed.',
  altered: 'Its record does not match its signature. Someone has changed or copied it.',
  replayed:
    'Its record is not the latest one. Someone has put an earlier state back, or has removed its seal.',
};

export function describeDistrust(distrust: Distrust): string {
  return `This console never runs this operation. ${DISTRUST[distrust]}`;
}

const STEP_PHASES: Record<Step['phase'], string> = {
  pending: 'Not started',
  applying: 'Starting',
  proposed: 'Waiting for the merge',
  running: 'Running',
  checking: 'Waiting for workloads',
  soaking: 'Soaking',
  done: 'Done',
  skipped: 'Skipped',
  cancelled: 'Cancelled',
};

interface StepStanding extends Pick<Step, 'phase' | 'machines'> {
  done: number;
  waitsFor: 'approval' | 'window' | null;
  halt: unknown;
}

export function describeStanding({ phase, done, machines, waitsFor, halt }: StepStanding): string {
  if (halt && phase !== 'done' && phase !== 'cancelled') return 'Halted';
  if (waitsFor) return waitsFor === 'approval' ? 'Waiting for an approval' : 'Waiting for the window';
  return phase === 'running' && machines > 0 ? `Running, ${done} of ${machines}` : STEP_PHASES[phase];
}
