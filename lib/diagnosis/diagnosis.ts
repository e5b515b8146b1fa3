/** Why something is stuck, as data. The sentences are made last, in `wording/`. */
import { DEFAULT_ROLLOUT } from '@/lib/capi/settings/defaults';
import type { VolumeLoss } from '@/lib/foresight/volume-loss';
import type { Entry } from '@/lib/plan/finding';
import { publicKind } from '@/lib/plan/kinds';
import type { Evidence } from './evidence';
import type { DiagnosisKind, DiagnosisKinds } from './kinds';
import type { Remedy } from './remedies';

/** The worst first. */
export const DIAGNOSIS_SEVERITIES = ['error', 'warning', 'info'] as const;
export type DiagnosisSeverity = (typeof DIAGNOSIS_SEVERITIES)[number];

type BeforeSlash<Kind> = Kind extends `${infer Start}/${string}` ? Start : Kind;
export type Cause = BeforeSlash<DiagnosisKind>;

export function causeOf({ kind }: { kind: DiagnosisKind }): Cause {
  return publicKind(kind) as Cause;
}

export type Diagnosis = Entry<DiagnosisKinds> & {
  /** The same for as long as the cause lasts. */
  id: string;
  severity: DiagnosisSeverity;
  group: { name: string; kind: string } | null;
  /** The Machines that it holds up. */
  machines: string[];
  since: string | null;
  /** It has held its group up for longer than the group's progress deadline. */
  stalled: boolean;
  evidence: Evidence[];
  remedies: Remedy[];
  /** What is destroyed when its machine is. */
  atStake?: VolumeLoss;
};

/** What a rule has found, before its age decides whether it is reported, and how severe it is. */
export type DraftDiagnosis = Entry<DiagnosisKinds> & {
  severity: DiagnosisSeverity;
  since: string | undefined;
  /** A wait that is shorter than this is normal, and is not reported. */
  reportAfterMs?: number;
  /** Whether a rollout, a scaling or a deletion cannot finish because of it. */
  blocks: boolean;
  evidence: Evidence[];
  machines?: string[];
  remedies?: Remedy[];
  atStake?: VolumeLoss;
};

/** How long it is normal to wait for a controller's next step, for a new kubelet, and for a machine. */
export const NORMAL_WAIT_MS = { controller: 5_000, kubelet: 2 * 60_000, machine: 5 * 60_000 };

export const groupKey = (group: Diagnosis['group']): string => (group ? `${group.kind}/${group.name}` : '');

export interface DiagnosisContext {
  group: Diagnosis['group'];
  /** The group's progress deadline. */
  deadlineMs: number;
  now: number;
}

export function contextWithoutGroup(now: number): DiagnosisContext {
  return { group: null, deadlineMs: DEFAULT_ROLLOUT.progressDeadlineSeconds * 1000, now };
}

/** Gives nothing while the wait is still normal. `key` names what is stuck, and with the cause makes the ID. */
export function finishDiagnosis(
  draft: DraftDiagnosis,
  key: string,
  { group, deadlineMs, now }: DiagnosisContext,
): Diagnosis[] {
  const { since, reportAfterMs, blocks, machines = [], remedies = [], ...found } = draft;
  const age = now - Date.parse(since ?? '');
  const stalled = blocks && age > deadlineMs;
  // A short deadline passes before the usual wait is over, and the stall then needs its cause.
  if (reportAfterMs && !(age >= reportAfterMs) && !stalled) return [];
  return [
    {
      ...found,
      id: `${causeOf(found)}:${key}`,
      group,
      machines,
      since: Number.isNaN(age) ? null : (since ?? null),
      severity: stalled ? 'error' : found.severity,
      stalled,
      remedies,
    },
  ];
}
