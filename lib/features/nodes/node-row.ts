import type { Member } from '@/lib/capi/members';
import type { Maintenance } from '@/lib/kube/maintenance';
import type { DrainView } from './drain-progress';
import type { Listing } from '@/lib/kube/listing';
import { zoneOf } from '@/lib/kube/node';
import type { Load } from './load';
import { nameOf } from '@/lib/capi/node-roster';
import { segmentOf, type Segment } from '@/lib/capi/segment';
import type { NodeRowState } from './kinds';
import { NODE_STATE_LABELS } from './wording/state';

/** A node, or a machine that has none, as lists show it. */
export interface NodeRow {
  name: string;
  group: string | null;
  /** From the Node itself; null while that is out of reach. */
  ready: boolean | null;
  state: NodeRowState;
  /** The state as the list shows it. */
  status: string;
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

function stateOf({ machine, node }: Member, nodesKnown: boolean): NodeRowState {
  if (machine?.deletedAt) return 'deleting';
  if (node) return node.ready ? 'ready' : 'not-ready';
  if (!machine?.nodeName) return 'provisioning';
  return nodesKnown ? 'node-missing' : 'unknown';
}

export function toNodeRow(member: Member, group: string | null, nodesKnown: boolean): NodeRow {
  const { machine, node } = member;
  const addresses = (node ?? machine)?.addresses ?? [];
  const addressOf = (wanted: string): string | undefined =>
    addresses.find(({ type }) => type === wanted)?.address;
  const state = stateOf(member, nodesKnown);
  return {
    name: nameOf(member),
    group,
    ready: nodesKnown ? !!node?.ready : null,
    state,
    status: NODE_STATE_LABELS[state],
    segment: segmentOf(member, nodesKnown),
    hasNode: nodesKnown ? !!node : !!machine?.nodeName,
    cordoned: !!node?.cordoned,
    outdated: !!machine?.outdated,
    machine: machine?.name ?? null,
    version: node?.version ?? machine?.version ?? null,
    createdAt: machine?.createdAt ?? node?.createdAt ?? null,
    zone: zoneOf(node?.labels) ?? machine?.failureDomain ?? null,
    ip: addressOf('InternalIP') ?? addressOf('ExternalIP') ?? null,
    addresses: addresses.map(({ address }) => address),
    providerID: node?.providerID ?? machine?.providerID ?? null,
    maintenance: node?.maintenance ?? null,
  };
}
