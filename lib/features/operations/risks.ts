/** What an approval covers. Unlike a change's digest it holds no write and no machine, since earlier steps change those. */
import { sumBy } from 'es-toolkit';
import { riskItems } from '@/lib/foresight/digest';
import type { GroupEffect } from '@/lib/foresight/machines/machines';
import type { Prediction } from '@/lib/foresight/prediction';
import type { Consent } from '@/lib/plan/consent';
import { digestOfItems, isCoveredBy, statementItems, unionOfDigests } from '@/lib/plan/digest';
import { isAlarming, type Finding } from '@/lib/plan/finding';

export interface Risks {
  findings: Finding[];
  consents: Consent[];
  predictions: Prediction[];
}

const DIGESTS = {
  finding: (finding: Finding): string => digestOfItems(statementItems('finding', finding)),
  consent: (consent: Consent): string => digestOfItems(statementItems('consent', consent)),
  prediction: (prediction: Prediction): string => digestOfItems(riskItems(prediction)),
};

export function digestOfRisks({ findings, consents, predictions }: Risks): string {
  return unionOfDigests([
    ...findings.filter(isAlarming).map(DIGESTS.finding),
    ...consents.map(DIGESTS.consent),
    ...predictions.filter(isAlarming).map(DIGESTS.prediction),
  ]);
}

export function unapprovedRisks({ findings, consents, predictions }: Risks, approved: string): Risks {
  return {
    findings: findings.filter((each) => isAlarming(each) && !isCoveredBy(DIGESTS.finding(each), approved)),
    consents: consents.filter((each) => !isCoveredBy(DIGESTS.consent(each), approved)),
    predictions: predictions.filter(
      (each) => isAlarming(each) && !isCoveredBy(DIGESTS.prediction(each), approved),
    ),
  };
}

export function machinesDestroyedBy(effects: GroupEffect[]): number {
  return sumBy(effects, ({ replaced, removed }) => replaced + removed);
}
