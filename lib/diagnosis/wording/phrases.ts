/** Pieces that the wording of several kinds shares. */
import { nameList, plural } from '@/lib/base/text';
import { qualifiedName, type Subject } from '@/lib/plan/subject';
import type { DiagnosisKind, DiagnosisKinds } from '@/lib/diagnosis/kinds';

/** `text` follows the subject's name. */
export interface ChainLink {
  subject: Subject;
  text: string;
}

export interface DiagnosisText {
  /** The root cause in one line, without a full stop. */
  summary: string;
  /** From what is stuck down to the root cause, where there are steps between. */
  chain?: ChainLink[];
  nextStep: string;
}

export type DiagnosisWording = {
  [Kind in DiagnosisKind]: (params: DiagnosisKinds[Kind]) => DiagnosisText;
};

export const CHECK_FINALIZER =
  'Check the controller that owns the finalizer. It removes it once its clean-up is done.';

/** "pod a", "pods a and b". */
export function nounWithNames(noun: string, names: string[], limit = 3): string {
  return `${plural(names.length, noun, `${noun}s`)} ${nameList(names, limit)}`;
}

export const podList = (pods: Subject[]): string => nounWithNames('pod', pods.map(qualifiedName));

const EXCERPT_LENGTH = 160;

/** As much of another program's message as fits on a line. The evidence has all of it. */
function excerpt(message: string): string {
  const line = message.replace(/^\* /, '').replace(/\s+/g, ' ').trim();
  return line.length > EXCERPT_LENGTH ? `${line.slice(0, EXCERPT_LENGTH)}…` : line;
}

export function withExcerpt(statement: string, message: string | undefined): string {
  return message ? `${statement}: ${excerpt(message)}` : statement;
}

export function unknownCause(symptom: string, remarks: string[]): DiagnosisText {
  return {
    summary: `${symptom}, and the cause is not known`,
    nextStep: ["Read the conditions and events, then the controllers' logs.", ...remarks].join(' '),
  };
}

export function describeReadError(reason: string): string {
  return `Not everything could be read. ${reason}`;
}
