/** The term and the tolerations that put pods on one group's nodes. */
import { dequal as equal } from 'dequal';
import { differenceWith, uniqBy, uniqWith } from 'es-toolkit';
import { labelValueProblem } from '@/lib/kube/names';
import type { StringMap } from '@/lib/kube/object';
import { formatTaint, tolerationFor, type Taint } from '@/lib/kube/taints';
import { termMatches, type NodeTerm, type Requirement } from '@/lib/kube/node-terms';
import type { Toleration } from '@/lib/kube/tolerations';
import { both } from './resolve';
import { hasExpressions, type Rule, type Term } from './rule';
import { lastingTaints, type TaintedNode } from './trouble';

export interface PinnableGroup {
  name: string;
  /** What the group gives each node, so that the term still holds when its machines are replaced. */
  labels: StringMap;
  taints: Taint[];
  /** Often lifted once a node has started, so they count only while no node shows what stays. */
  joinTaints: Taint[];
  nodes: TaintedNode[];
}

export interface Pin {
  group: string;
  /** Empty when the group gives its nodes no label. */
  term: NodeTerm;
  tolerations: Toleration[];
  /** Other groups whose nodes the term cannot tell apart. */
  alsoMatches: string[];
}

const having = ([key, value]: [string, string]): Requirement =>
  value ? { key, operator: 'In', values: [value] } : { key, operator: 'Exists' };
const lacking = ([key, value]: [string, string]): Requirement =>
  value ? { key, operator: 'NotIn', values: [value] } : { key, operator: 'DoesNotExist' };

function reaches(term: NodeTerm, { name, labels, nodes }: PinnableGroup): boolean {
  return [{ name, labels }, ...nodes].some((node) => termMatches(term, node));
}

/** A value that cloud-init fills in, such as `{{ ds.meta_data.zone }}`, differs from node to node. */
function fixedLabels({ labels }: PinnableGroup): [string, string][] {
  return Object.entries(labels).filter(([, value]) => !labelValueProblem(value));
}

function termFor(group: PinnableGroup, others: PinnableGroup[]): NodeTerm {
  const all = fixedLabels(group).map(having);
  const telling = all.find((one) => !others.some((other) => reaches([one], other)));
  if (telling) return [telling];
  return others.reduce((term, other) => {
    const mark = fixedLabels(other).find((label) => !reaches([having(label)], group));
    return mark && reaches(term, other) ? [...term, lacking(mark)] : term;
  }, all);
}

function taintsOf({ taints, joinTaints, nodes }: PinnableGroup): Taint[] {
  const onAll = (taint: Taint): boolean =>
    nodes.every((node) => node.taints.some((other) => formatTaint(other) === formatTaint(taint)));
  const all = [...taints, ...lastingTaints(nodes[0]?.taints ?? joinTaints).filter(onAll)];
  return uniqBy(all, formatTaint);
}

/** Takes the workload from the group that it is pinned to, if any, to the group of `pin`. Other terms stay. */
export function withPin(
  rule: Pick<Rule, 'required' | 'tolerations'>,
  pin: Pin,
  pins: Pin[],
): Pick<Rule, 'required' | 'tolerations'> {
  const pinOf = (term: Term): Pin | undefined =>
    pins.find(
      (each) =>
        each.term.length > 0 && hasExpressions(term) && differenceWith(each.term, term, equal).length === 0,
    );
  const earlier = rule.required.flatMap((term) => pinOf(term) ?? []);
  const moved = rule.required.map((term) => {
    const from = pinOf(term);
    return from && hasExpressions(term) ? both(pin.term, differenceWith(term, from.term, equal)) : term;
  });
  const kept = differenceWith(
    rule.tolerations,
    earlier.flatMap(({ tolerations }) => tolerations),
    equal,
  );
  return {
    required: uniqWith(earlier.length > 0 ? moved : [...moved, pin.term], equal),
    tolerations: uniqWith([...kept, ...pin.tolerations], equal),
  };
}

export function pinsFor(groups: PinnableGroup[]): Pin[] {
  return groups.map((group) => {
    const others = groups.filter((other) => other !== group);
    const term = termFor(group, others);
    return {
      group: group.name,
      term,
      tolerations: taintsOf(group).map(tolerationFor),
      alsoMatches: others.filter((other) => reaches(term, other)).map(({ name }) => name),
    };
  });
}
