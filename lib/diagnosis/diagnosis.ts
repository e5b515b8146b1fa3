import type { RemedyChange } from '@/lib/changes/remedy/schemas';
import type { Condition } from '@/lib/kube/conditions';
import type { ObjectRef } from '@/lib/kube/object';
import type { Listing } from '@/lib/listing';

export type Cause =
  | 'drain-budget'
  | 'drain-finalizer'
  | 'drain-pod'
  | 'volume'
  | 'hook'
  | 'provider'
  | 'never-joined'
  | 'node-down'
  | 'missing-template'
  | 'preflight'
  | 'paused'
  | 'repair-suspended'
  | 'autoscaler-maximum'
  | 'autoscaler-backoff'
  | 'unschedulable'
  | 'finalizer'
  | 'unknown';

/** What one object says, in its own words wherever it has any. */
export interface Evidence {
  on: 'management' | 'workload';
  object: ObjectRef;
  lines: string[];
}

export interface Remedy {
  label: string;
  /** What it acts on. */
  subject: string;
  cost: string;
  change: RemedyChange;
}

export interface Diagnosis {
  /** The same for as long as the cause lasts. */
  id: string;
  cause: Cause;
  group: { name: string; kind: string } | null;
  /** The Machines that it holds up. */
  machines: string[];
  summary: string;
  since: string | null;
  severity: 'error' | 'warning' | 'info';
  /** It has held its group up for longer than the group's progress deadline. */
  stalled: boolean;
  evidence: Evidence[];
  nextStep: string;
  remedies: Remedy[];
  /** The kind of the group's notice that says the same. */
  notice: string | null;
}

export interface DiagnosisListing extends Listing<Diagnosis> {
  /** How many `perGroup` left out, by `kind/name`. */
  omitted: Record<string, number>;
}

/** What a rule has found, before its age is weighed. */
export interface Observation extends Pick<
  Diagnosis,
  'cause' | 'summary' | 'severity' | 'evidence' | 'nextStep'
> {
  since: string | undefined;
  /** A wait that is shorter than this is normal, and goes unmentioned. */
  patienceMs?: number;
  /** Whether a rollout, a scaling or a deletion cannot finish because of it. */
  blocks: boolean;
  machines?: string[];
  remedies?: Remedy[];
  notice?: string;
}

export const PATIENCE = { moment: 5_000, kubelet: 2 * 60_000, machine: 5 * 60_000 };

export const groupKey = (group: Diagnosis['group']): string => (group ? `${group.kind}/${group.name}` : '');

export function describeCondition({ type, status, reason, message }: Condition): string {
  return `${type}=${status}${reason ? ` (${reason})` : ''}${message ? `: ${message}` : ''}`;
}

/** Nothing, when none of the conditions is there. */
export function quote(
  object: ObjectRef | undefined,
  conditions: (Condition | undefined)[],
  on: Evidence['on'] = 'management',
): Evidence[] {
  const lines = new Set(conditions.filter((condition) => !!condition).map(describeCondition));
  return object && lines.size > 0 ? [{ on, object, lines: [...lines] }] : [];
}

const GIST_LENGTH = 160;

/** As much of another program's message as fits on a line. The evidence has all of it. */
export function gist(message: string): string {
  const line = message.replace(/^\* /, '').replace(/\s+/g, ' ').trim();
  return line.length > GIST_LENGTH ? `${line.slice(0, GIST_LENGTH)}…` : line;
}

interface Setting {
  /** What it is about, which with the cause makes its ID. */
  subject: string;
  group: Diagnosis['group'];
  deadlineMs: number;
  now: number;
}

/** Nothing while the wait is still normal. */
export function conclude(
  observation: Observation,
  { subject, group, deadlineMs, now }: Setting,
): Diagnosis[] {
  const { since, patienceMs, blocks, machines = [], remedies = [], notice = null, ...found } = observation;
  const age = now - Date.parse(since ?? '');
  if (patienceMs && !(age >= patienceMs)) return [];
  const stalled = blocks && age > deadlineMs;
  return [
    {
      ...found,
      id: `${found.cause}:${subject}`,
      group,
      machines,
      since: Number.isNaN(age) ? null : (since ?? null),
      severity: stalled ? 'error' : found.severity,
      stalled,
      remedies,
      notice,
    },
  ];
}
