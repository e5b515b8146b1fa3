/** What a review says will happen. It is plain data, which `nodedeck preview --json` prints. */

export const SEVERITIES = ['danger', 'warning', 'info', 'good'] as const;
export type Severity = (typeof SEVERITIES)[number];

export type PredictionKind =
  | 'stall'
  | 'drain-timeout'
  | 'stranded'
  | 'autoscaler'
  | 'deleted'
  | 'not-recreated'
  | 'local-data'
  | 'outage'
  | 'cannot-return'
  | 'pods-unknown'
  | 'paused'
  | 'preflight'
  | 'under-way'
  | 'on-delete'
  | 'machines'
  | 'moves'
  | 'peak';

export interface Prediction {
  kind: PredictionKind;
  severity: Severity;
  message: string;
  details: string[];
  /** The budgets, workloads or pods, as `namespace/name`, or the groups that it is about. */
  subjects: string[];
  /** What is destroyed, as a clause that follows "I accept that". It makes the review ask for a tick. */
  loss?: string;
}

export interface Foresight {
  headline: string;
  /** What completes the headline: how many machines there are on the way, and which go. */
  context: string[];
  /** That of the worst prediction. */
  severity: Severity;
  /** The worst first. */
  predictions: Prediction[];
  /** Sentences on what could make the outcome differ. */
  unchecked: string[];
}

/** A review of 150,000 pods must still fit in a dialog. */
const MOST_LINES = 100;

export function predict(
  kind: PredictionKind,
  severity: Severity,
  message: string,
  { details = [], subjects = [], loss }: Partial<Prediction> = {},
): Prediction {
  const more = details.length > MOST_LINES ? [`and ${details.length - MOST_LINES} more`] : [];
  return {
    kind,
    severity,
    message,
    details: [...details.slice(0, MOST_LINES), ...more],
    subjects: subjects.slice(0, MOST_LINES),
    ...(loss && { loss }),
  };
}

export function isAlarming({ severity }: Pick<Prediction, 'severity'>): boolean {
  return severity === 'danger' || severity === 'warning';
}
