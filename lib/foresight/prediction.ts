/** What a review says will happen, as plain data. The sentences are made last, in `wording/`. */
import type { Entry, Severity, Statement } from '@/lib/plan/finding';
import type { Subject } from '@/lib/plan/subject';
import type { ContextKinds, HeadlineKinds, PredictionKinds, UncheckedKinds } from './kinds';
import type { Picture } from './picture';

/** A prediction never keeps a change from being applied. */
export type PredictionSeverity = Exclude<Severity, 'blocker'>;

export type PredictionKind = keyof PredictionKinds;
export type Prediction<Kind extends PredictionKind = PredictionKind> = Statement<PredictionKinds, Kind> & {
  severity: PredictionSeverity;
};

export type Headline = Entry<HeadlineKinds>;
export type HeadlineContext = Entry<ContextKinds>;
export type NotChecked = Entry<UncheckedKinds>;

export interface Foresight {
  headline: Headline;
  /** How many machines there are on the way, and which go. */
  context: HeadlineContext[];
  /** That of the worst prediction. */
  severity: PredictionSeverity;
  /** The worst first. */
  predictions: Prediction[];
  /** Each is among the predictions too. */
  unchecked: NotChecked[];
  /** Only where pods move. */
  picture?: Picture;
}

/** What one part of foresight has found. */
export type PartialForesight = Pick<Foresight, 'predictions' | 'unchecked' | 'picture'>;

export function predict<Kind extends PredictionKind>(
  kind: Kind,
  severity: PredictionSeverity,
  subjects: Subject[],
  params: PredictionKinds[Kind],
): Prediction {
  return { kind, severity, subjects, params } as Prediction;
}

export function notChecked<Kind extends keyof UncheckedKinds>(
  kind: Kind,
  subjects: Subject[],
  params: UncheckedKinds[Kind],
): NotChecked {
  return { kind, subjects, params } as NotChecked;
}
