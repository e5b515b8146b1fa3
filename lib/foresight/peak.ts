/** What the infrastructure must have free for a change to go through. */
import { formatBytes } from '@/lib/kube/quantity';
import type { GroupShift } from './groups';
import { few } from './phrases';
import { sizesOf } from './new-node';
import { predict, type Foresight } from './prediction';

interface Amount {
  now: number;
  peak: number;
}

function amountOf(shift: GroupShift, measure: 'cpus' | 'memoryBytes'): Amount | undefined {
  const { added = 0, replaced = 0, pace } = shift.effect ?? {};
  const sizes = sizesOf(shift);
  const today = shift.machines.length;
  const [old, next] = [today > 0 ? sizes.old?.[measure] : 0, sizes.next?.[measure]];
  if (old === undefined || next === undefined) return undefined;
  const most = pace?.mostExisting ?? today + added;
  // The total is linear in the number of new machines, so it peaks with the fewest of them or with the most.
  const totals = [most - today, Math.min(added + replaced, most)].map(
    (fresh) => fresh * next + (most - fresh) * old,
  );
  return { now: today * old, peak: Math.max(...totals) };
}

export function peakOutlook(shifts: GroupShift[]): Pick<Foresight, 'predictions' | 'unchecked'> {
  const growing = shifts.filter(({ after, effect }) => after && effect && effect.added + effect.replaced > 0);
  const amounts = growing.map((shift) => ({
    shift,
    cpus: amountOf(shift, 'cpus'),
    memory: amountOf(shift, 'memoryBytes'),
  }));
  const unknown = amounts.filter(({ cpus, memory }) => !cpus || !memory).map(({ shift }) => shift.name);
  if (unknown.length > 0)
    return {
      predictions: [],
      unchecked: [
        `Not checked: the vCPUs and memory needed. The size of the machines of ${few(unknown)} is not known.`,
      ],
    };
  if (growing.length === 0) return { predictions: [], unchecked: [] };

  const describe = (moment: keyof Amount): string => {
    const total = (measure: 'cpus' | 'memory'): number =>
      amounts.reduce((sum, each) => sum + (each[measure]?.[moment] ?? 0), 0);
    return `${total('cpus')} vCPU and ${formatBytes(total('memory'))}`;
  };
  if (describe('peak') === describe('now')) return { predictions: [], unchecked: [] };
  const today = growing.some(({ machines }) => machines.length > 0)
    ? `, against ${describe('now')} today`
    : '';
  const when = growing.some(({ effect }) => effect?.replaced) ? ' at the peak' : '';
  const subjects = growing.map(({ name }) => name);
  return {
    predictions: [predict('peak', 'info', `Needs ${describe('peak')}${when}${today}.`, { subjects })],
    unchecked: [],
  };
}
