/** The nodes that a change names. */
import type { Group } from '@/lib/capi/group';
import type { Machine } from '@/lib/capi/machine';
import { NODE, type Node } from '@/lib/kube/node';
import type { KubeObject } from '@/lib/kube/object';
import type { Pod } from '@/lib/kube/pod';
import { note } from '@/lib/plan/finding';
import type { Plan } from '@/lib/plan/plan';
import { action, propose, type Proposal } from '@/lib/plan/proposal';
import { subjectFor, type Subject } from '@/lib/plan/subject';
import type { NodeActionKind } from '@/lib/features/nodes/kinds';

/** One name in a change, and what a fresh read found under it. */
export interface SelectedNode {
  name: string;
  node?: Node & { object: KubeObject };
  machine?: Machine & { object: KubeObject };
  group?: Group;
}

export type ExistingNode = SelectedNode & Required<Pick<SelectedNode, 'node'>>;

/** All pods on the selected nodes, or the API server's refusal to list them. */
export type PodsOnNodes = { pods: Pod[] } | { forbidden: string };

export function nodeSubjects(...nodes: { name: string }[]): Subject[] {
  return nodes.map(({ name }) => subjectFor(NODE.kind, { name }));
}

export function proposeFor<Change = never>(
  kind: NodeActionKind,
  nodes: { name: string }[],
): Proposal<Change> {
  return propose(action(kind, nodeSubjects(...nodes), {}));
}

/** Those that have a Node. The others get a note. */
export function existingNodes(plan: Plan, selection: SelectedNode[]): ExistingNode[] {
  for (const selected of selection)
    if (!selected.node) plan.findings.push(note('skipped/no-node', nodeSubjects(selected), {}));
  return selection.filter((selected): selected is ExistingNode => !!selected.node);
}
