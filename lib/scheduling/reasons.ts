import { formatAmount } from '@/lib/kube/quantity';
import { formatTaint } from '@/lib/kube/taints';
import { count, nameList } from '@/lib/text';
import type { Misfit } from './fit';
import { formatRequirement, type Requirement } from './node-terms';

function describeTerms(unmet: Requirement[][]): string {
  const terms = unmet
    .filter((term) => term.length > 0)
    .map((term) => term.map(formatRequirement).join(' and '));
  return terms.length > 0
    ? `needs a node with ${terms.join(', or ')}`
    : 'has a node affinity that matches no node';
}

/** A clause about the pod: "does not tolerate gpu=true:NoSchedule". */
export function describeMisfit(misfit: Misfit): string {
  switch (misfit.kind) {
    case 'cordon':
      return 'is kept out by a cordon';
    case 'taint':
      return `does not tolerate ${formatTaint(misfit.taint)}`;
    case 'selector':
      return `needs the label ${misfit.key}${misfit.value && `=${misfit.value}`}`;
    case 'affinity':
      return describeTerms(misfit.unmet);
    case 'port':
      return `needs host port ${misfit.port.port}/${misfit.port.protocol}, which is taken`;
    case 'pods':
      return `would pass the limit of ${count(misfit.limit, 'pod')}`;
    case 'resource': {
      const { name, wanted, free } = misfit;
      const left = free > 0 ? `only ${formatAmount(name, free)}` : 'none';
      return `needs ${formatAmount(name, wanted)} ${name === 'cpu' ? 'CPU' : name}, with ${left} free`;
    }
  }
}

/** How far a node is from taking the pod. A node that the pod does not ask for is the farthest. */
const DISTANCE: Record<Misfit['kind'], number> = {
  resource: 1,
  pods: 1,
  port: 1,
  cordon: 10,
  taint: 100,
  selector: 1000,
  affinity: 1000,
};

function distanceOf(misfit: Misfit): number {
  return DISTANCE[misfit.kind] + (misfit.kind === 'resource' ? 1 - misfit.free / misfit.wanted : 0);
}

/** Why no node takes a pod, given each node's misfits: those of the node that comes closest. */
export function describeClosest(byNode: Misfit[][]): string {
  const total = (misfits: Misfit[]): number => misfits.reduce((sum, misfit) => sum + distanceOf(misfit), 0);
  const [first, ...others] = byNode;
  if (!first) return 'has no node left to run on';
  const closest = others.reduce((best, next) => (total(next) < total(best) ? next : best), first);
  // How full a node is does not matter to a pod that may not run there.
  const rules = closest.filter(({ kind }) => DISTANCE[kind] > 1);
  return nameList((rules.length > 0 ? rules : closest).map(describeMisfit));
}
