/** All that a planner hands back, in four parts that have different readers. */
import type { Entry, Finding } from './finding';
import type { Kinds } from './kinds';
import type { NodeImpact } from './node-impact';
import { emptyPlan, type Plan } from './plan';
import type { Subject } from './subject';

export type ActionKind = keyof Kinds<'actions'>;

/** What the operator asked for. It becomes the review's title. */
export type Action = Entry<Kinds<'actions'>>;

export function action<Kind extends ActionKind>(
  kind: Kind,
  subjects: Subject[],
  params: Kinds<'actions'>[Kind],
): Action {
  return { kind, subjects, params } as Action;
}

/** A row of the review's table, as the form shows the field and its values. */
export interface FieldChange {
  label: string;
  before: string;
  after: string;
}

export interface Summary {
  action: Action;
  fields: FieldChange[];
}

/** A box in the review. Ticking or clearing it reviews `toggled` instead. */
export type Option<Change> = Entry<Kinds<'options'>> & {
  checked: boolean;
  toggled: Change;
};

/** Other changes that the operator can review in place of this one. */
export interface Alternatives<Change> {
  /** With conflicts: the same change, made to win them. */
  override?: Change;
  options: Option<Change>[];
}

export interface Proposal<Change = never> {
  /** For the guards, the digest and the write path. */
  plan: Plan;
  /** For foresight. */
  impact: NodeImpact;
  /** For the review's title and table, and the audit trail. */
  summary: Summary;
  /** For the review's controls. */
  alternatives: Alternatives<Change>;
}

export function propose<Change = never>(asked: Action, findings: Finding[] = []): Proposal<Change> {
  return {
    plan: { ...emptyPlan(), findings },
    impact: { disruptions: [], reboots: [] },
    summary: { action: asked, fields: [] },
    alternatives: { options: [] },
  };
}
