/** A diagnosis as the routes answer it: its data, with its sentences beside it. */
import { causeOf, type Cause, type Diagnosis } from '@/lib/diagnosis/diagnosis';
import type { Evidence } from '@/lib/diagnosis/evidence';
import type { DiagnosisKinds } from '@/lib/diagnosis/kinds';
import { isVersionSkew } from '@/lib/diagnosis/preflight';
import type { Remedy } from '@/lib/diagnosis/remedies';
import { describeDiagnosis } from '@/lib/diagnosis/wording';
import { describeEvidence } from '@/lib/diagnosis/wording/evidence';
import type { DiagnosisText } from '@/lib/diagnosis/wording/phrases';
import type { NoticeKind } from '@/lib/features/groups/notices';
import type { RemedyChange } from '@/lib/features/remedies/schemas';
import type { Listing } from '@/lib/kube/listing';
import type { Entry } from '@/lib/plan/finding';
import { describeRemedy, describeStake, type RemedyText } from './wording';

export interface EvidenceView extends Evidence {
  /** One for each of the details. */
  lines: string[];
}

export type RemedyView = Remedy & RemedyText & { change: RemedyChange };

export type DiagnosisView = Entry<DiagnosisKinds> &
  Omit<Diagnosis, 'evidence' | 'remedies'> &
  DiagnosisText & {
    cause: Cause;
    /** The data that is at stake, as a sentence. */
    caution: string | null;
    evidence: EvidenceView[];
    remedies: RemedyView[];
    /** The kind of the group's notice that says the same. */
    notice: NoticeKind | null;
  };

export interface DiagnosisListing extends Listing<DiagnosisView> {
  /** How many `perGroup` left out, by `kind/name`. */
  omitted: Record<string, number>;
}

function changeFor({ kind, params }: Remedy): RemedyChange {
  if (kind === 'delete-pod') return { type: kind, pod: params.pod, node: params.node };
  return kind === 'mark-out-of-service'
    ? { type: kind, node: params.node }
    : { type: kind, machine: params.machine };
}

function matchingNotice({ kind, params }: Diagnosis): NoticeKind | null {
  if (kind === 'repair-suspended') return 'RepairSuspended';
  if (kind === 'unknown/stalled') return 'ProgressDeadlineExceeded';
  return kind === 'preflight/workers' && isVersionSkew(params.checks[0] ?? '') ? 'BehindControlPlane' : null;
}

export function toDiagnosisView(diagnosis: Diagnosis): DiagnosisView {
  return {
    ...diagnosis,
    ...describeDiagnosis(diagnosis),
    cause: causeOf(diagnosis),
    caution: diagnosis.atStake ? describeStake(diagnosis.atStake) : null,
    evidence: diagnosis.evidence.map((each) => ({ ...each, lines: each.details.map(describeEvidence) })),
    remedies: diagnosis.remedies.map((each) => ({
      ...each,
      ...describeRemedy(each),
      change: changeFor(each),
    })),
    notice: matchingNotice(diagnosis),
  };
}
