/** The sentences of a diagnosis. The compiler demands a function for each kind. */
import type { DiagnosisKind, DiagnosisKinds } from '@/lib/diagnosis/kinds';
import { DELETION_WORDING } from './deletion';
import { GROUP_WORDING } from './group';
import { MACHINE_WORDING } from './machine';
import type { DiagnosisText, DiagnosisWording } from './phrases';
import { POD_WORDING } from './pod';

const WORDING: DiagnosisWording = {
  ...DELETION_WORDING,
  ...MACHINE_WORDING,
  ...GROUP_WORDING,
  ...POD_WORDING,
};

export function describeDiagnosis<Kind extends DiagnosisKind>(diagnosis: {
  kind: Kind;
  params: DiagnosisKinds[Kind];
}): DiagnosisText {
  return WORDING[diagnosis.kind](diagnosis.params);
}
