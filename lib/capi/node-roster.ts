/** All machines and nodes of a cluster, paired and placed in their groups. */
import type { Group } from './group';
import type { Machine } from './machine';
import { membersOf, type Member, type NodeLookup } from './members';
import type { Node } from '@/lib/kube/node';

export interface NodeSet extends NodeLookup {
  all(): Node[];
}

export interface Placed extends Member {
  group?: Group;
}

/** The name by which lists, pages and changes know a member: its node's, or its machine's until it has one. */
export function nameOf({ machine, node }: Member): string {
  return node?.name ?? machine?.nodeName ?? machine?.name ?? '';
}

export function nodeSetOf(nodes: Node[]): NodeSet {
  const byName = new Map(nodes.map((node) => [node.name, node]));
  const byProviderID = new Map(nodes.map((node) => [node.providerID, node]));
  return {
    all: () => nodes,
    named: (name) => byName.get(name),
    withProviderID: (providerID) => byProviderID.get(providerID),
  };
}

/** Without `nodes`, the workload cluster is out of reach and only the machines are known. */
export function rosterOf(groups: Group[], machines: Machine[], nodes: NodeSet | undefined): Placed[] {
  const grouped = groups.flatMap((group) =>
    membersOf(group, machines, nodes).map(({ machine, node }): Placed => ({ machine, node, group })),
  );
  const owned = new Set(grouped.map(({ machine }) => machine));
  const standalone = machines
    .filter((machine) => !owned.has(machine))
    .map((machine): Placed => {
      const { nodeName, providerID } = machine;
      const joining = providerID ? nodes?.withProviderID(providerID) : undefined;
      return { machine, node: nodeName ? nodes?.named(nodeName) : joining };
    });
  const placed = new Set([...grouped, ...standalone].map(({ node }) => node));
  const loose = (nodes?.all() ?? []).filter((node) => !placed.has(node)).map((node) => ({ node }));
  return [...grouped, ...standalone, ...loose];
}

/**
 * A machine's name works too, so that the page of a new machine lives on when its node joins. A host that is
 * used again has its old name, so a machine on its way out comes last.
 */
export function findMember(roster: Placed[], name: string): Placed | undefined {
  const namesakes = roster.filter((member) => nameOf(member) === name);
  return (
    namesakes.find(({ machine }) => !machine?.deletedAt) ??
    namesakes[0] ??
    roster.find(({ machine }) => machine?.name === name)
  );
}
