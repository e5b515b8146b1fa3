/** The wording of the reasons why a pod does not fit. */
import { HOSTNAME_LABEL, ZONE_LABEL } from '@/lib/kube/node';
import { formatAmount } from '@/lib/kube/quantity';
import { formatTaint } from '@/lib/kube/taints';
import { count, nameList } from '@/lib/base/text';
import type { PodAffinityTerm } from '@/lib/kube/pod-rules';
import { formatSelector } from '@/lib/kube/selector';
import type { ClaimProblem, Misfit, NoVolumeCause } from './fit';
import type { NoFitReason } from './no-fit';
import { formatRequirement, type Requirement } from '@/lib/kube/node-terms';

function formatTerms(terms: Requirement[][]): string {
  return terms
    .filter((term) => term.length > 0)
    .map((term) => term.map(formatRequirement).join(' and '))
    .join(', or ');
}

function describeTerms(unmet: Requirement[][]): string {
  return unmet.flat().length > 0
    ? `needs a node with ${formatTerms(unmet)}`
    : 'has a node affinity that matches no node';
}

const DOMAIN_NAMES = new Map([
  [HOSTNAME_LABEL, 'node'],
  [ZONE_LABEL, 'zone'],
  ['topology.kubernetes.io/region', 'region'],
]);

const domainName = (topologyKey: string): string => DOMAIN_NAMES.get(topologyKey) ?? `${topologyKey} domain`;

function describePods({ selector, namespaces, namespaceSelector }: PodAffinityTerm): string {
  const pod = selector?.length ? `a pod with ${formatSelector(selector)}` : 'another pod';
  return namespaces && !namespaceSelector ? `${pod} in ${namespaces.join(' or ')}` : pod;
}

const CLAIM_PROBLEMS: Record<ClaimProblem, string> = {
  missing: 'does not exist',
  lost: 'has lost its volume',
  deleting: 'is being deleted',
  unbound: 'is not bound to a volume',
};

const NO_VOLUME_CAUSES: Record<NoVolumeCause, (className: string) => string> = {
  'none-free': (className) => `the storage class ${className} has no free volume that suits it there`,
  topology: (className) => `the storage class ${className} may not create volumes there`,
  capacity: (className) => `the storage class ${className} has too little space there`,
  'other-node-selected': () => 'one is already being created for another node',
};

/** A clause about the pod: "does not tolerate gpu=true:NoSchedule". */
function describeMisfit(misfit: Misfit): string {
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
    case 'claim-in-use':
      return `needs the ReadWriteOncePod claim ${misfit.claim}, which the pod ${misfit.pod} is using`;
    case 'volume-limit':
      return `would pass the node's limit of ${count(misfit.limit, 'volume')} from ${misfit.driver}`;
    case 'claim':
      return `needs the claim ${misfit.claim}, which ${CLAIM_PROBLEMS[misfit.problem]}`;
    case 'volume-affinity':
      return `needs the volume of the claim ${misfit.claim}, which only a node with ${formatTerms(misfit.terms)} can reach`;
    case 'no-volume':
      return `gets no volume for the claim ${misfit.claim}, because ${NO_VOLUME_CAUSES[misfit.cause](misfit.className)}`;
    case 'volume-zone':
      return `needs the volume of the claim ${misfit.claim}, which is in ${misfit.values.join(' and ')}`;
    case 'spread-key':
      return `needs a node with the label ${misfit.topologyKey} for its topology spread`;
    case 'spread':
      return `would break its topology spread, which allows a ${domainName(misfit.topologyKey)} only ${count(misfit.maxSkew, 'pod')} more than the emptiest`;
    case 'pod-affinity':
      return misfit.term.selector
        ? `must share a ${domainName(misfit.term.topologyKey)} with ${describePods(misfit.term)}`
        : 'has a pod affinity that matches no pod';
    case 'pod-anti-affinity':
      return `may not share a ${domainName(misfit.term.topologyKey)} with ${describePods(misfit.term)}`;
    case 'repelled':
      return `is kept away by the anti-affinity of a pod of the namespace ${misfit.namespace} that has the same ${domainName(misfit.term.topologyKey)}`;
  }
}

export function describeNoFit(reason: NoFitReason): string {
  if (reason.kind === 'no-nodes') return 'has no node left to run on';
  const closest = nameList(reason.misfits.map(describeMisfit));
  return reason.elsewhere
    ? `${closest}, and cannot use other nodes, as it ${describeMisfit(reason.elsewhere)}`
    : closest;
}
