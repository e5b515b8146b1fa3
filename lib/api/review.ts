/** A review as data, which a program can store and compare, and the same review with its sentences. */
import type { GroupEffect } from '@/lib/foresight/machines/machines';
import type { Picture } from '@/lib/foresight/picture';
import type { Foresight } from '@/lib/foresight/prediction';
import type { ForesightText } from '@/lib/foresight/wording';
import type { Consent } from '@/lib/plan/consent';
import type { GitFiles } from '@/lib/plan/declarative';
import { SEVERITIES, type Finding, type Severity } from '@/lib/plan/finding';
import type { Conflict } from '@/lib/plan/plan';
import type { Action, FieldChange, Option } from '@/lib/plan/proposal';
import type { Change } from './changes';

export interface DryRun {
  /** `not-tried` is for a plan that has a blocker or no write. */
  verdict: 'passed' | 'refused' | 'unchecked' | 'not-tried';
  /** Why the API server could not be asked, in the words of the failure. */
  failure?: string;
  /** The API server's refusals and warnings. */
  findings: Finding[];
}

interface ReviewBase {
  id: string;
  digest: string;
  action: Action;
  fields: FieldChange[];
  conflicts: Conflict[];
  /** With conflicts: the same change, made to win them. */
  override?: Change;
  /** The name that the operator must type. */
  confirmName?: string;
  effects: GroupEffect[];
  writeCount: number;
  diff: string;
  commands: string;
  gitFiles?: GitFiles;
  /** Whether Flux or Argo CD has a say in what it writes. */
  isInGit: boolean;
}

export interface ReviewData extends ReviewBase {
  findings: Finding[];
  consents: Consent[];
  options: Option<Change>[];
  foresight: Foresight;
  dryRun: DryRun;
}

export type Worded<Data> = Data & { message: string };

export interface DryRunText {
  verdict: 'passed' | 'refused' | 'unchecked';
  /** Why it could not be checked. */
  message?: string;
  warnings: string[];
}

/** All that the operator sees before a change is applied. */
export interface Review extends ReviewBase {
  title: string;
  blockers: Worded<Finding>[];
  warnings: Worded<Finding>[];
  /** What the dry run added to the plan's own warnings. */
  apiServerWarnings: Worded<Finding>[];
  notes: Worded<Finding>[];
  consents: Worded<Consent>[];
  options: (Option<Change> & { label: string })[];
  foresight: ForesightText;
  picture?: Picture;
  dryRun: DryRunText;
}

/** Failures travel as values: an error thrown in a server action reaches the browser without its message. */
export type PreviewResult = { status: 'reviewed'; review: Review } | { status: 'failed'; message: string };

export type ApplyResult =
  | { status: 'applied'; message: string; warnings: string[] }
  /** The cluster has moved on, or a guard refuses. Nothing was written. */
  | { status: 'reviewed'; review: Review }
  /** `standing` lists what was written and remains. */
  | { status: 'failed'; message: string; standing: string[] };

/** Why a review cannot be applied, if so. */
export function applyObstacle({ conflicts, blockers, writeCount }: Review): string | undefined {
  if (conflicts.length > 0) return 'Someone else has changed the same fields.';
  if (blockers.length > 0) return 'The change is refused as it stands.';
  return writeCount === 0 ? 'The cluster is already as this change would make it.' : undefined;
}

export function warningsOf({ warnings, apiServerWarnings }: Review): Worded<Finding>[] {
  return [...warnings, ...apiServerWarnings];
}

const VERDICTS: Record<DryRunText['verdict'], string> = {
  passed: 'Dry run passed on the API server.',
  refused: 'Dry run refused by the API server.',
  unchecked: 'Dry run could not be checked.',
};

export function describeVerdict({ verdict, message = '' }: DryRunText): string {
  return `${VERDICTS[verdict]} ${message}`.trim();
}

export function severityOf({ blockers, warnings, apiServerWarnings, consents, foresight }: Review): Severity {
  const severities = [...blockers, ...warnings, ...apiServerWarnings, ...consents, foresight].map(
    ({ severity }) => severity,
  );
  return SEVERITIES.find((severity) => severities.includes(severity)) ?? 'good';
}
