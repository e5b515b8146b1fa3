/** What a review says, as data. The sentences are made last, by the wording of each kind. */
import type { Path } from '@/lib/base/path';
import type { Kinds } from './kinds';
import type { Subject } from './subject';

/** The worst first. Only a blocker keeps a change from being applied. */
export const SEVERITIES = ['blocker', 'danger', 'warning', 'info', 'good'] as const;
export type Severity = (typeof SEVERITIES)[number];

/** One entry of a table of kinds. Comparing `kind` narrows `params`. */
export type Entry<Table, Kind extends keyof Table = keyof Table> = {
  [Each in Kind]: { kind: Each; subjects: Subject[]; params: Table[Each] };
}[Kind];

/** The shape that findings, consents, predictions and diagnoses share. */
export type Statement<Table, Kind extends keyof Table = keyof Table> = Entry<Table, Kind> & {
  severity: Severity;
};

/** The form field that a finding is about, and the place inside that field's value. */
export interface FormPlace {
  field?: string;
  path?: Path;
}

export type FindingKind = keyof Kinds<'findings'>;
export type Finding<Kind extends FindingKind = FindingKind> = Statement<Kinds<'findings'>, Kind> &
  FormPlace & {
    /** For a finding that is shown outside its form: the names of the group and the field, the outermost first. */
    context?: string[];
  };

type MakeFinding = <Kind extends FindingKind>(
  kind: Kind,
  subjects: Subject[],
  params: Kinds<'findings'>[Kind],
  place?: FormPlace,
) => Finding;

function findingWith(severity: Severity): MakeFinding {
  return (kind, subjects, params, place) => ({ kind, severity, subjects, params, ...place }) as Finding;
}

export const blocker = findingWith('blocker');
/** The digest covers its kind and each of its subjects, so a new subject means a new review. */
export const warning = findingWith('warning');
export const note = findingWith('info');

export function inContext(names: string[], finding: Finding): Finding {
  return { ...finding, context: [...names, ...(finding.context ?? [])] };
}

export function isBlocker({ severity }: { severity: Severity }): boolean {
  return severity === 'blocker';
}

export function isAlarming({ severity }: { severity: Severity }): boolean {
  return severity === 'danger' || severity === 'warning';
}
