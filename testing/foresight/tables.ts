/** Table tests in which each row has a scenario that raises a statement, and a neighbour that must not. */
import { describe, expect, test } from 'vitest';
import type { PredictionKinds } from '@/lib/foresight/kinds';
import type { PredictionKind, PredictionSeverity } from '@/lib/foresight/prediction';
import { subjectKey } from '@/lib/foresight/subjects';
import { describeForesight, type PredictionText } from '@/lib/foresight/wording';
import { reviewOf } from './review';
import type { Scenario } from './scenario';

export interface NeighbourRow {
  when: string;
  scenario: Scenario;
  unless: string;
  /** What differs from `scenario`. */
  neighbour: Partial<Scenario>;
  /** As `Deployment/shop/api`, or `MachineDeployment//web` without a namespace. */
  subjects?: string[];
}

type PredictionRow = {
  [Kind in PredictionKind]: NeighbourRow & {
    kind: Kind;
    severity: PredictionSeverity;
    params?: Partial<PredictionKinds[Kind]>;
    text: Pick<PredictionText, 'message'> & Partial<PredictionText>;
  };
}[PredictionKind];

export function testPredictions(rows: PredictionRow[]): void {
  describe.each(rows)(
    '$kind',
    ({ kind, when, scenario, unless, neighbour, severity, subjects = [], params = {}, text }) => {
      test(`is predicted when ${when}`, () => {
        const { foresight } = reviewOf(scenario);
        const predictions = foresight.predictions.filter((each) => each.kind === kind);
        expect(predictions).toMatchObject([{ severity, params }]);
        expect(predictions.flatMap((each) => each.subjects.map(subjectKey))).toEqual(subjects);
        expect(describeForesight({ ...foresight, predictions }).predictions).toMatchObject([text]);
        expect(JSON.parse(JSON.stringify(foresight))).toStrictEqual(foresight);
      });

      test(`is not predicted when ${unless}`, () => {
        const { predictions } = reviewOf({ ...scenario, ...neighbour }).foresight;
        expect(predictions.map((each) => each.kind)).not.toContain(kind);
      });
    },
  );
}
