import { count } from '@/lib/base/text';
import type { Wording } from '@/lib/plan/kinds';
import { describeFitReason } from '@/lib/diagnosis/wording/fit';
import type { RankingKinds } from './kinds';
import type { GroupRank, RankedGroup, RankReason } from './rank';
import type { Criterion, Difference } from './rules';
import type { Exclusion } from './standing';

const EXCLUSIONS: Record<Exclusion, string> = {
  'control-plane': 'The control plane does not grow for pods',
  deleting: 'It is being deleted',
  'template-only': 'It is a template only',
};

const CRITERIA: Record<Criterion, (scores: string) => string> = {
  'last-resort': () => 'default is the last resort',
  preference: (scores) => `the pod's preferred affinity weighs ${scores}`,
  labels: (scores) => `node labels, ${scores}`,
  'max-nodes': (scores) => `maximum node count, ${scores}`,
  'spot-percent': (scores) => `share of spot machines, ${scores}`,
  zones: (scores) => `zones, ${scores}`,
  'instance-types': (scores) => `instance types, ${scores}`,
};

function describeDifference({ criterion, own, other }: Difference): string {
  const unit = criterion === 'spot-percent' ? '%' : '';
  const text = (score: number | undefined): string =>
    score === undefined ? 'unrestricted' : `${score}${unit}`;
  return CRITERIA[criterion](`${text(own)} against ${text(other)}`);
}

function describeRankReason(reason: RankReason): string {
  switch (reason.kind) {
    case 'only-group':
      return 'The only group whose new node would take it';
    case 'ahead':
    case 'behind': {
      const why = reason.difference ? describeDifference(reason.difference) : 'equal but for the name';
      return `${reason.kind === 'ahead' ? 'Ahead of' : 'Behind'} ${reason.of}: ${why}`;
    }
    case 'excluded':
      return EXCLUSIONS[reason.exclusion];
    default:
      return describeFitReason(reason);
  }
}

export function describeRank(rank: GroupRank): RankedGroup {
  return { ...rank, reasons: rank.reasons.map(describeRankReason) };
}

export const RANKING_WORDING: Wording<RankingKinds> = {
  findings: {
    'no-groups': () => 'This cluster has no worker group to put in order.',
    expander: () =>
      'The autoscaler follows this when it runs with --expander=priority. Export again after the groups change.',
    'foreign-priorities': () => 'This replaces priorities that someone else wrote.',
    'no-autoscaler/priorities': ({ namespace }) =>
      `No Cluster Autoscaler seems to run, so this goes to its usual namespace, ${namespace}.`,
    'nothing-autoscales': () => 'No group scales automatically yet, so the order has no effect.',
  },
  actions: {
    'export-priorities': ({ groups }) => ({
      title: 'Export priorities',
      accepted: `Exported the priorities of ${count(groups, 'group')}`,
    }),
  },
};
