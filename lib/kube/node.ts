import { conditionsAt, findCondition } from './conditions';
import type { KubeObject, StringMap } from './object';
import { stringAt, valueAt } from './path';
import { taintsAt, type Taint } from './taints';

/** What the console keeps of a Node. Heartbeats stay out, so that they signal no change. */
export interface Node {
  name: string;
  uid: string;
  createdAt?: string;
  providerID?: string;
  ready: boolean;
  /** When `ready` last changed. */
  readySince?: string;
  cordoned: boolean;
  version?: string;
  labels: StringMap;
  taints: Taint[];
}

export function toNode(object: KubeObject): Node {
  const ready = findCondition(conditionsAt(object), 'Ready');
  return {
    name: object.metadata.name,
    uid: object.metadata.uid ?? '',
    createdAt: object.metadata.creationTimestamp,
    providerID: stringAt(object, ['spec', 'providerID']),
    ready: ready?.status === 'True',
    readySince: ready?.since,
    cordoned: valueAt(object, ['spec', 'unschedulable']) === true,
    version: stringAt(object, ['status', 'nodeInfo', 'kubeletVersion']),
    labels: object.metadata.labels ?? {},
    taints: taintsAt(object, ['spec', 'taints']),
  };
}
