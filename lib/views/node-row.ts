import type { Member } from '@/lib/capi/members';
import type { Maintenance } from '@/lib/drain/maintenance';
import type { DrainView } from '@/lib/drain/progress';
import type { Listing } from '@/lib/listing';
import type { Load } from './node-load';
import { nameOf } from './node-roster';
import type { Segment } from './segment';

export type NodeStatus = 'Ready' | 'NotReady' | 'Provisioning' | 'Deleting' | 'Node missing' | 'Unknown';

/** A node, or a machine that has none, as lists show it. */
export interface NodeRow {
  name: string;
  group: string | null;
  /** From the Node itself; null while that is out of reach. */
  ready: boolean | null;
  status: NodeStatus;
  segment: Segment;
  hasNode: boolean;
  cordoned: boolean;
  outdated: boolean;
  machine: string | null;
  version: string | null;
  createdAt: string | null;
  zone: string | null;
  /** The first internal address, else the first external one. */
  ip: string | null;
  addresses: string[];
  providerID: string | null;
  maintenance: Maintenance | null;
}

/** A row with what takes a look at its pods, which is done only for the rows that are shown. */
export interface NodeItem extends NodeRow {
  load: Load | null;
  drain: DrainView | null;
}

export interface NodeListing extends Listing<NodeItem> {
  /** The values that the filters can take. */
  choices: Record<'group' | 'version' | 'zone', string[]>;
}

function statusOf({ machine, node }: Member, nodesKnown: boolean): NodeStatus {
  if (machine?.deletedAt) return 'Deleting';
  if (node) return node.ready ? 'Ready' : 'NotReady';
  if (!machine?.nodeName) return 'Provisioning';
  return nodesKnown ? 'Node missing' : 'Unknown';
}

const SEGMENT_OF: Record<NodeStatus, Segment> = {
  Ready: 'ready',
  NotReady: 'failed',
  'Node missing': 'failed',
  Provisioning: 'pending',
  Deleting: 'updating',
  Unknown: 'unknown',
};

export function segmentOf(member: Member, nodesKnown: boolean): Segment {
  const status = statusOf(member, nodesKnown);
  return status === 'Ready' && member.machine?.outdated ? 'updating' : SEGMENT_OF[status];
}

export function toNodeRow(member: Member, group: string | null, nodesKnown: boolean): NodeRow {
  const { machine, node } = member;
  const addresses = (node ?? machine)?.addresses ?? [];
  const addressOf = (wanted: string): string | undefined =>
    addresses.find(({ type }) => type === wanted)?.address;
  return {
    name: nameOf(member),
    group,
    ready: nodesKnown ? !!node?.ready : null,
    status: statusOf(member, nodesKnown),
    segment: segmentOf(member, nodesKnown),
    hasNode: nodesKnown ? !!node : !!machine?.nodeName,
    cordoned: !!node?.cordoned,
    outdated: !!machine?.outdated,
    machine: machine?.name ?? null,
    version: node?.version ?? machine?.version ?? null,
    createdAt: machine?.createdAt ?? node?.createdAt ?? null,
    zone: node?.labels['topology.kubernetes.io/zone'] ?? machine?.failureDomain ?? null,
    ip: addressOf('InternalIP') ?? addressOf('ExternalIP') ?? null,
    addresses: addresses.map(({ address }) => address),
    providerID: node?.providerID ?? machine?.providerID ?? null,
    maintenance: node?.maintenance ?? null,
  };
}
