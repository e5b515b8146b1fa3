import type { EvictionRisk } from '@/lib/kube/drain-filters';
import type { TextOf, Wording } from '@/lib/plan/kinds';
import type { Subject } from '@/lib/plan/subject';
import type { NodeKinds } from '@/lib/features/nodes/kinds';
import { NODE_FINDINGS } from './findings';
import { nameOrCount } from './phrases';

const RISK_LABELS: Record<EvictionRisk, string> = {
  localData: 'Evict pods with local data',
  unmanaged: 'Evict pods without a controller',
};

function onNodes(title: string, accepted: string): (params: unknown, nodes: Subject[]) => TextOf<'actions'> {
  return (_, nodes) => ({
    title: `${title} ${nameOrCount(nodes)}`,
    accepted: `${accepted} ${nameOrCount(nodes)}`,
  });
}

export const NODE_WORDING: Wording<NodeKinds> = {
  findings: NODE_FINDINGS,
  actions: {
    'cordon-nodes': onNodes('Cordon', 'Cordoned'),
    'uncordon-nodes': onNodes('Uncordon', 'Uncordoned'),
    'drain-nodes': onNodes('Drain', 'Draining'),
    'cancel-drain': onNodes('Cancel the drain of', 'Cancelled the drain of'),
    'start-maintenance': onNodes('Start maintenance of', 'Starting maintenance of'),
    'end-maintenance': onNodes('End maintenance of', 'Ended maintenance of'),
    'replace-machines': onNodes('Replace', 'Replacing'),
    'remove-and-shrink': onNodes('Remove', 'Removing'),
    'delete-unidentified-nodes': onNodes('Delete', 'Deleted'),
    'edit-node': onNodes('Change', 'Changed'),
    'cordon-group': onNodes('Cordon the nodes of', 'Cordoned the nodes of'),
    'uncordon-group': onNodes('Uncordon the nodes of', 'Uncordoned the nodes of'),
    'drain-group': onNodes('Drain the nodes of', 'Draining the nodes of'),
  },
  options: {
    'accept-eviction-risk': ({ risk }) => RISK_LABELS[risk],
  },
};
