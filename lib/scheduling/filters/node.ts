/** The filters that need to know of one node only. */
import {
  cordonMisfits,
  labelMisfits,
  portMisfits,
  resourceMisfits,
  taintMisfits,
} from '@/lib/scheduling/fit';
import type { Filter } from './filter';

export const nodeUnschedulable: Filter = {
  name: 'NodeUnschedulable',
  isStatic: true,
  preFilter: (pod) => (node) => cordonMisfits(pod.demands, node.host),
};

export const taintToleration: Filter = {
  name: 'TaintToleration',
  isStatic: true,
  preFilter: (pod) => (node) => taintMisfits(pod.demands, node.host),
};

export const nodeAffinity: Filter = {
  name: 'NodeAffinity',
  isStatic: true,
  preFilter: (pod) => (node) => labelMisfits(pod.demands, node.host),
};

export const nodePorts: Filter = {
  name: 'NodePorts',
  preFilter: ({ demands }) => demands.hostPorts && ((node) => portMisfits(demands, node.load())),
};

export const nodeResourcesFit: Filter = {
  name: 'NodeResourcesFit',
  preFilter: (pod) => (node) => resourceMisfits(pod.demands, node.host, node.load()),
};
