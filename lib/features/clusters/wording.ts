import { count } from '@/lib/base/text';
import { ACTIVITY_LABELS, describeNotice } from '@/lib/features/groups/wording/status';
import type { Wording } from '@/lib/plan/kinds';
import type { ClusterKinds, LimitParams } from './kinds';
import type { ExceededLimit } from './limits';
import type { ClusterStatus } from './status';

const NOUNS = { nodes: 'worker nodes', vcpus: 'worker vCPUs' };

function describeContact(contact: string | undefined): string {
  return contact ? ` Contact ${contact}.` : '';
}

function describeLimit(noun: string, { size, used, limit, contact }: LimitParams): string {
  const lead = size === 'requested' ? 'This makes' : "At the autoscaler's maximum there would be";
  return `${lead} ${used} ${noun}, past the limit of ${limit}.${describeContact(contact)}`;
}

export const CLUSTER_WORDING: Wording<ClusterKinds> = {
  findings: {
    'limit-nodes': (params) => describeLimit(NOUNS.nodes, params),
    'limit-vcpus': (params) => describeLimit(NOUNS.vcpus, params),
  },
};

/** The notice for every page. */
export function describeExceededLimits(exceeded: ExceededLimit[], contact: string | undefined): string {
  const figures = exceeded.map(({ amount, used, limit }) => `${used} of ${limit} ${NOUNS[amount]}`);
  return `Over the limit: ${figures.join(' and ')}.${describeContact(contact)}`;
}

export function describeClusterStatus({ kind, params }: ClusterStatus): string {
  switch (kind) {
    case 'unreachable':
      return 'Cluster API cannot reach it';
    case 'no-control-plane':
      return 'It has no control plane';
    case 'control-plane-down':
      return 'No member of the control plane is Ready';
    case 'group-stalled':
      return `${params.group} is stalled: ${params.summary}`;
    case 'nodes-not-ready':
      return `${count(params.nodes, 'node')} not Ready`;
    case 'group-notice':
      return `${params.group}: ${describeNotice(params.notice)}`;
    case 'deleting':
      return 'Deleting';
    case 'frozen':
      return 'Frozen';
    case 'group-activity':
      return `${params.group}: ${ACTIVITY_LABELS[params.activity]}`;
  }
}
