/** Which machines of a sequence leave, and in which order, as far as Cluster API leaves that open. */
import { sortBy, take } from 'es-toolkit';
import type { ClusterState } from '@/lib/scheduling/cluster-state';
import { isTie } from '@/lib/foresight/machines/victims';
import type { NodeExit, NodeSequence } from '@/lib/foresight/transition';

/** One way that it can go: runs of exits, within each of which any order is possible. */
export type ExitChoice = NodeExit[][];

export interface ExitChoices {
  /** The first removes the busiest nodes. */
  choices: ExitChoice[];
  /** False when there are too many to list. */
  complete: boolean;
}

function inRuns({ group, exits }: NodeSequence): ExitChoice {
  const scope = group?.after ?? group?.before;
  if (!group || !scope) return [exits];
  const machines = new Map(group.machines.map((machine) => [machine.nodeName, machine]));
  const machineSets = new Set(exits.map(({ node }) => machines.get(node)?.machineSet));
  if (scope.group.role !== 'worker' || machineSets.size > 1) return [exits];
  const runs: ExitChoice = [];
  for (const exit of exits) {
    const run = runs.at(-1);
    if (run && isTie(scope, machines.get(run[0]?.node), machines.get(exit.node))) run.push(exit);
    else runs.push([exit]);
  }
  return runs;
}

/** The first `most` ways to pick `amount` of the items. */
function picks<Item>(items: Item[], amount: number, most: number): Item[][] {
  let found: Item[][] = [[]];
  for (const [index, item] of items.entries()) {
    const left = items.length - index - 1;
    const longer = found.flatMap((picked) => [[...picked, item], picked]);
    found = take(
      longer.filter(({ length }) => length <= amount && length + left >= amount),
      most,
    );
  }
  return found;
}

export function exitChoicesOf(sequence: NodeSequence, state: ClusterState, most: number): ExitChoices {
  const { exits, leaving } = sequence;
  if (leaving === exits.length) return { choices: [inRuns(sequence)], complete: true };
  const shareUsed = ({ node = '' }: NodeExit): number => {
    const info = state.nodes.get(node);
    const share = (name: string): number =>
      (info?.load().requested[name] ?? 0) / (info?.host.allocatable[name] || 1);
    return Math.max(share('cpu'), share('memory'));
  };
  const found = picks(sortBy(exits, [(exit) => -shareUsed(exit)]), leaving, most + 1);
  return { choices: take(found, most).map((picked) => [picked]), complete: found.length <= most };
}
