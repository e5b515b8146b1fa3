/** Whether both levels together leave a workload anywhere to run, and how a namespace's terms can make room. */
import type { StringMap } from '@/lib/kube/object';
import { formatTaint, type Taint } from '@/lib/kube/taints';
import {
  formatRequirement,
  termMatches,
  type LabelledNode,
  type NodeTerm,
} from '@/lib/scheduling/node-terms';
import { untoleratedTaints } from '@/lib/scheduling/tolerations';
import { nameList } from '@/lib/text';
import { contradictionIn, sameSubject } from './contradiction';
import { formatRequired, formatTerm } from './describe';
import { allows, both, inheritedBy, narrowed, resolve, selectorTerm } from './resolve';
import { hasExpressions, NO_RULE, type Rule } from './rule';
import type { Template } from './workload';

export interface TaintedNode extends LabelledNode {
  taints: Taint[];
}

export interface Trouble {
  kind: 'contradiction' | 'no-node' | 'tainted';
  message: string;
  /** Whether it comes from putting the levels together, so that replacing or widening would cure it. */
  curable: boolean;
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

export function troubleOf(
  namespace: Rule,
  own: Rule,
  template: Template,
  nodes: TaintedNode[] | undefined,
): Trouble | undefined {
  const outer = inheritedBy(own, namespace).required.filter(hasExpressions);
  const inner = demandedBy(own, template.nodeSelector);
  const clashing = clashingTerm(outer, inner);
  if (clashing) {
    const message = `The namespace's ${formatRequired(outer)} and the workload's ${formatTerm(clashing)} contradict each other, so no node can match both.`;
    return { kind: 'contradiction', message, curable: true };
  }
  if (!nodes) return undefined;
  const matching = nodesFor(template, nodes);
  if (matching.length === 0) {
    const required = formatRequired(
      narrowed(template.affinity.required, selectorTerm(template.nodeSelector)),
    );
    const curable = outer.length > 0 && nodes.some((node) => allows(inner, node));
    return {
      kind: 'no-node',
      message: `No node matches ${required}, so new pods will stay Pending.`,
      curable,
    };
  }
  const barring = matching.map(({ taints }) => untoleratedTaints(lasting(taints), template.tolerations));
  if (barring.some((taints) => taints.length === 0)) return undefined;
  const taints = nameList([...new Set(barring.flat().map(formatTaint))]);
  const message = `Every matching node has a taint that the pods do not tolerate: ${taints}. Pin to group adds the tolerations.`;
  return { kind: 'tainted', message, curable: false };
}

/** Without those that Kubernetes and its controllers put on a node for a while. */
export function lasting(taints: Taint[]): Taint[] {
  const passing =
    /^(node\.(cloudprovider\.)?kubernetes\.io\/|node\.cluster\.x-k8s\.io\/(uninitialized|outdated-revision)$|\w+(By|Of)ClusterAutoscaler$)/;
  return taints.filter(({ key }) => !passing.test(key));
}

/** What is wrong with one term by itself, if anything. */
export function termTrouble(term: NodeTerm, nodes: LabelledNode[] | undefined): Trouble | undefined {
  const clash = contradictionIn(term).map(formatRequirement);
  if (clash.length > 0) {
    return { kind: 'contradiction', message: `${nameList(clash)} contradict each other.`, curable: false };
  }
  if (!nodes || nodes.some((node) => termMatches(term, node))) return undefined;
  return { kind: 'no-node', message: `No node matches ${formatTerm(term)}.`, curable: false };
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
        const twin = term.find((other) => sameSubject(requirement, other) && other.operator === 'In');
        if (!twin || requirement.operator !== 'In' || requirement.field) return requirement;
        return {
          ...requirement,
          values: [...new Set([...(requirement.values ?? []), ...(twin.values ?? [])])],
        };
      }),
    );
    return [outer, withValues].find(admits) ?? [...outer, term];
  }, namespace.required.filter(hasExpressions));
  return { ...namespace, required };
}
