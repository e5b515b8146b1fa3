/** Foresight in sentences. */
import { partition } from 'es-toolkit';
import { publicKind, type Wording } from '@/lib/plan/kinds';
import { qualifiedName } from '@/lib/plan/subject';
import { lossOf } from '@/lib/foresight/consents';
import type { ForesightKinds, PredictionKinds } from '@/lib/foresight/kinds';
import type { Foresight, Prediction, PredictionSeverity } from '@/lib/foresight/prediction';
import { DEPARTURE_PREDICTIONS } from './departures';
import { GROUP_PREDICTIONS } from './groups';
import { CONTEXTS, HEADLINES } from './headline';
import { describeLoss, LOSS_CONSENTS } from './losses';
import { describeWith, type PredictionSentences, type WordingTable } from './phrases';
import { POD_PREDICTIONS } from './pods';
import { STALL_PREDICTIONS } from './stalls';
import { TOPOLOGY_PREDICTIONS } from './topology';
import { describeUnchecked } from './unchecked';
import { VOLUME_PREDICTIONS } from './volumes';

export const FORESIGHT_WORDING: Wording<ForesightKinds> = { consents: LOSS_CONSENTS };

export interface PredictionText {
  /** Without the cause after the slash. */
  kind: string;
  severity: PredictionSeverity;
  message: string;
  details: string[];
  /** The budgets, workloads or pods, as `namespace/name`, or the groups that it is about. */
  subjects: string[];
  /** What is destroyed, as a clause that can follow "I accept that". */
  loss?: string;
}

/** `nodedeck preview --json` prints it, so scripts rely on its shape. */
export interface ForesightText {
  headline: string;
  context: string[];
  severity: PredictionSeverity;
  predictions: PredictionText[];
  unchecked: string[];
}

const PREDICTIONS: WordingTable<PredictionKinds, PredictionSentences> = {
  ...DEPARTURE_PREDICTIONS,
  ...GROUP_PREDICTIONS,
  ...TOPOLOGY_PREDICTIONS,
  ...POD_PREDICTIONS,
  ...STALL_PREDICTIONS,
  ...VOLUME_PREDICTIONS,
  unchecked: ({ what }) => ({ message: describeUnchecked(what) }),
};

/** A review of 150,000 pods must still fit in a dialog. */
const MOST_LINES = 100;

function describePrediction(prediction: Prediction): PredictionText {
  const { kind, severity, subjects } = prediction;
  const {
    message,
    details = [],
    names = subjects.map(qualifiedName),
  } = describeWith(PREDICTIONS, prediction);
  const more = details.length > MOST_LINES ? [`and ${details.length - MOST_LINES} more`] : [];
  const loss = lossOf(prediction);
  return {
    kind: publicKind(kind),
    severity,
    message,
    details: [...details.slice(0, MOST_LINES), ...more],
    subjects: names.slice(0, MOST_LINES),
    ...(loss && { loss: describeLoss(loss) }),
  };
}

export function describeForesight({
  headline,
  context,
  severity,
  predictions,
  unchecked,
}: Foresight): ForesightText {
  return {
    headline: describeWith(HEADLINES, headline),
    context: context.map((line) => describeWith(CONTEXTS, line)),
    severity,
    predictions: predictions.map(describePrediction),
    unchecked: unchecked.map(describeUnchecked),
  };
}

const MARKS: Record<PredictionSeverity, string> = {
  danger: 'Danger: ',
  warning: 'Warning: ',
  info: '',
  good: '',
};

/** Lost data is said even before the headline. */
export function leadsReview({ kind }: Pick<PredictionText, 'kind'>): boolean {
  return kind === 'volume-lost';
}

function linesOf({ severity, message, details }: PredictionText): string[] {
  return [MARKS[severity] + message, ...details.map((detail) => `  ${detail}`)];
}

/** For a terminal: the worst first, with details indented. */
export function predictionLines({ headline, context, predictions }: ForesightText): string[] {
  const [leading, others] = partition(predictions, leadsReview);
  return [...leading.flatMap(linesOf), headline, ...context, ...others.flatMap(linesOf)];
}
