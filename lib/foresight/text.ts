import type { Foresight, Severity } from './prediction';

const MARKS: Record<Severity, string> = { danger: 'Danger: ', warning: 'Warning: ', info: '', good: '' };

/** A review's prediction for a terminal: the worst first, with details indented. */
export function predictionLines({ headline, context, predictions, unchecked }: Foresight): string[] {
  return [
    headline,
    ...context,
    ...predictions.flatMap(({ severity, message, details }) => [
      MARKS[severity] + message,
      ...details.map((detail) => `  ${detail}`),
    ]),
    ...unchecked,
  ];
}
