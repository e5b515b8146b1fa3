import { groupBy } from '@/lib/base/collections';
import { predict, type Prediction } from '@/lib/foresight/prediction';
import type { SimulationResult } from '@/lib/foresight/simulation/simulation';
import type { Transition } from '@/lib/foresight/transition';

/** How many of the pods each group takes, in the first simulation. A node without a group stands for itself. */
export function destinationsPrediction(
  { groupChanges, namesDestinations }: Transition,
  [first]: SimulationResult[],
): Prediction | undefined {
  if (!namesDestinations || !first?.destinations.length) return undefined;
  const groupOf = new Map(
    groupChanges.flatMap(({ name, machines }) => machines.map(({ nodeName }) => [nodeName, name] as const)),
  );
  const groups = [...groupBy(first.destinations, (node) => groupOf.get(node) ?? node)]
    .map(([name, { length }]) => ({ name, pods: length }))
    .sort((a, b) => b.pods - a.pods);
  return predict('moves/destinations', 'info', [], { groups });
}
