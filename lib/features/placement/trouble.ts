/** Whether both levels together leave a workload anywhere to run, and how a namespace's terms can make room. */
import { union, uniq } from 'es-toolkit';
import type { StringMap } from '@/lib/kube/object';
import { formatTaint, type Taint } from '@/lib/kube/taints';
import { termMatches, type LabelledNode, type NodeTerm } from '@/lib/kube/node-terms';
import { untoleratedTaints } from '@/lib/kube/tolerations';
import { contradictionIn, testsSameKey } from './contradiction';
import type { NoNodeCause } from './kinds';
import { allows, both, inheritedBy, narrowed, resolve, selectorTerm } from './resolve';
import { hasExpressions, NO_RULE, type Rule } from './rule';
import type { Template } from './workload';

export interface TaintedNode extends LabelledNode {
  taints: Taint[];
}

export function nodesFor<Node extends LabelledNode>(
  { affinity, nodeSelector }: Omit<Template, 'tolerations'>,
  nodes: Node[],
): Node[] {
  const pairs = Object.entries(nodeSelector);
  return nodes.filter(
    (node) => allows(affinity.required, node) && pairs.every(([key, value]) => node.labels[key] === value),
  );
}

/** All that a workload itself demands of a node's labels. */
export function demandedBy(own: Rule, nodeSelector: StringMap): NodeTerm[] {
  return narrowed(resolve(NO_RULE, own).required, selectorTerm(nodeSelector)).filter(hasExpressions);
}

const canHold = (term: NodeTerm): boolean => contradictionIn(term).length === 0;

/** A workload's term that could hold alone, but with none of the namespace's. */
function clashingTerm(outer: NodeTerm[], inner: NodeTerm[]): NodeTerm | undefined {
  if (outer.length === 0) return undefined;
  return inner.find((term) => canHold(term) && !outer.some((first) => canHold(both(first, term))));
}

export function whyNoNode(
  namespace: Rule,
  own: Rule,
  template: Template,
  nodes: TaintedNode[] | undefined,
): NoNodeCause | undefined {
  const outer = inheritedBy(own, namespace).required.filter(hasExpressions);
  const inner = demandedBy(own, template.nodeSelector);
  const clashing = clashingTerm(outer, inner);
  if (clashing)
    return { kind: 'contradiction/levels', params: { namespaceTerms: outer, workloadTerm: clashing } };
  if (!nodes) return undefined;
  const matching = nodesFor(template, nodes);
  if (matching.length === 0) {
    const required = narrowed(template.affinity.required, selectorTerm(template.nodeSelector));
    const byNamespace = outer.length > 0 && nodes.some((node) => allows(inner, node));
    return { kind: 'no-node/workload', params: { required, byNamespace } };
  }
  const barring = matching.map(({ taints }) =>
    untoleratedTaints(lastingTaints(taints), template.tolerations),
  );
  if (barring.some((taints) => taints.length === 0)) return undefined;
  return { kind: 'tainted', params: { taints: uniq(barring.flat().map(formatTaint)) } };
}

/** Whether replacing or widening the namespace's terms would give the pods a node. */
export function isCausedByNamespace({ kind, params }: NoNodeCause): boolean {
  return kind === 'contradiction/levels' || (kind === 'no-node/workload' && params.byNamespace);
}

/** Without those that Kubernetes and its controllers put on a node for a while. */
export function lastingTaints(taints: Taint[]): Taint[] {
  const passing =
    /^(node\.(cloudprovider\.)?kubernetes\.io\/|node\.cluster\.x-k8s\.io\/(uninitialized|outdated-revision)$|\w+(By|Of)ClusterAutoscaler$)/;
  return taints.filter(({ key }) => !passing.test(key));
}

/**
 * The namespace's rule with room for a workload's terms: more values in its In expressions where that is
 * enough, and else the workload's term as one more way to qualify.
 */
export function widened(namespace: Rule, inner: NodeTerm[], nodes: LabelledNode[] | undefined): Rule {
  const required = inner.filter(canHold).reduce((outer, term) => {
    const matching = nodes?.filter((node) => termMatches(term, node)) ?? [];
    const admits = (terms: NodeTerm[]): boolean =>
      matching.length > 0 ? matching.some((node) => allows(terms, node)) : !clashingTerm(terms, [term]);
    const withValues = outer.map((first) =>
      first.map((requirement) => {
        const twin = term.find((other) => testsSameKey(requirement, other) && other.operator === 'In');
        if (!twin || requirement.operator !== 'In' || requirement.field) return requirement;
        return {
          ...requirement,
          values: union(requirement.values ?? [], twin.values ?? []),
        };
      }),
    );
    return [outer, withValues].find(admits) ?? [...outer, term];
  }, namespace.required.filter(hasExpressions));
  return { ...namespace, required };
}
