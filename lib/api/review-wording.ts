import { describeForesight } from '@/lib/foresight/wording';
import { isAlarming, isBlocker, type Finding } from '@/lib/plan/finding';
import type { DryRun, DryRunText, Review, ReviewData, Worded } from './review';
import { describeAction, describeConsent, describeFinding, describeOption } from './wording';

function worded(findings: Finding[]): Worded<Finding>[] {
  return findings.map((finding) => ({ ...finding, message: describeFinding(finding) }));
}

function describeDryRun({ verdict, failure, findings }: DryRun): DryRunText {
  if (verdict === 'not-tried')
    return { verdict: 'unchecked', message: 'It was not tried, since nothing can be written.', warnings: [] };
  const warnings = findings
    .filter(isAlarming)
    .map((finding) =>
      finding.kind === 'api-server/warning' ? finding.params.message : describeFinding(finding),
    );
  return { verdict, ...(failure && { message: failure }), warnings };
}

/** The last step before a review is shown: every kind becomes its sentence. */
export function describeReview({ findings, ...data }: ReviewData): Review {
  const { action, consents, options, foresight, dryRun } = data;
  return {
    ...data,
    title: describeAction(action).title,
    blockers: worded([...findings, ...dryRun.findings].filter(isBlocker)),
    warnings: worded(findings.filter(isAlarming)),
    apiServerWarnings: worded(dryRun.findings.filter(isAlarming)),
    notes: worded(findings.filter((finding) => !isBlocker(finding) && !isAlarming(finding))),
    consents: consents.map((consent) => ({ ...consent, message: describeConsent(consent) })),
    options: options.map((option) => ({ ...option, label: describeOption(option) })),
    foresight: describeForesight(foresight),
    picture: foresight.picture,
    dryRun: describeDryRun(dryRun),
  };
}
