/** What the infrastructure must have free for a change to go through. */
import { dequal as equal } from 'dequal';
import { sumBy } from 'es-toolkit';
import type { Node } from '@/lib/kube/node';
import { subjectOfGroup, type GroupChange } from '@/lib/foresight/group-changes';
import type { Capacity } from '@/lib/foresight/kinds';
import { sizesOf } from '@/lib/foresight/node-room';
import { notChecked, predict, type PartialForesight } from '@/lib/foresight/prediction';

interface Amount {
  today: number;
  peak: number;
}

function amountOf(
  change: GroupChange,
  measure: keyof Capacity,
  nodes: Map<string, Node>,
): Amount | undefined {
  const { added = 0, replaced = 0, outdated = 0, pace } = change.effect ?? {};
  const sizes = sizesOf(change, nodes);
  const machines = change.machines.length;
  const next = sizes.next?.[measure];
  // Machines that stay are of the template that the group gets, even if it refers to a missing one today.
  const old = machines > 0 ? (sizes.old?.[measure] ?? (replaced + outdated === 0 ? next : undefined)) : 0;
  if (old === undefined || next === undefined) return undefined;
  const most = pace?.mostExisting ?? machines + added;
  // The total is linear in the number of new machines, so it peaks with the fewest of them or with the most.
  const totals = [most - machines, Math.min(added + replaced, most)].map(
    (fresh) => fresh * next + (most - fresh) * old,
  );
  return { today: machines * old, peak: Math.max(...totals) };
}

export function foreseePeak(changes: GroupChange[], nodes: Node[] = []): PartialForesight {
  const growing = changes.filter(
    ({ after, effect }) => after && effect && effect.added + effect.replaced > 0,
  );
  const byName = new Map(nodes.map((node) => [node.name, node]));
  const amounts = growing.map((change) => ({
    change,
    cpus: amountOf(change, 'cpus', byName),
    memoryBytes: amountOf(change, 'memoryBytes', byName),
  }));
  const unknown = amounts.filter(({ cpus, memoryBytes }) => !cpus || !memoryBytes);
  if (unknown.length > 0) {
    const groups = unknown.map(({ change }) => subjectOfGroup(change));
    return { predictions: [], unchecked: [notChecked('machine-size', groups, {})] };
  }

  const totalAt = (moment: keyof Amount): Capacity => ({
    cpus: sumBy(amounts, ({ cpus }) => cpus?.[moment] ?? 0),
    memoryBytes: sumBy(amounts, ({ memoryBytes }) => memoryBytes?.[moment] ?? 0),
  });
  const [today, peak] = [totalAt('today'), totalAt('peak')];
  if (equal(today, peak)) return { predictions: [], unchecked: [] };
  const prediction = predict('peak', 'info', growing.map(subjectOfGroup), {
    peak,
    ...(growing.some(({ machines }) => machines.length > 0) && { today }),
    replaces: growing.some(({ effect }) => effect?.replaced),
  });
  return { predictions: [prediction], unchecked: [] };
}
