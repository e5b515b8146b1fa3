// The arithmetic of a rollout: given the MachineSets of a MachineDeployment, how large each should be next.
import type { MachineDeployment } from '@/sandbox/api/types';
import { countOf } from '@/sandbox/api/values';

export interface SetSize {
  wanted: number;
  /** Machines that are being deleted count until they are gone. */
  existing: number;
  available: number;
}

export interface RolloutLimits {
  desired: number;
  onDelete: boolean;
  surge: number;
  unavailable: number;
}

export function rolloutLimitsOf({ spec }: MachineDeployment): RolloutLimits {
  const desired = spec.replicas ?? 1;
  const { type, rollingUpdate } = spec.rollout?.strategy ?? {};
  if (type === 'OnDelete') return { desired, onDelete: true, surge: 0, unavailable: 0 };
  const surge = countOf(rollingUpdate?.maxSurge ?? 1, desired, Math.ceil);
  const unavailable = countOf(rollingUpdate?.maxUnavailable ?? 0, desired, Math.floor);
  return { desired, onDelete: false, surge, unavailable: Math.min(unavailable || (surge ? 0 : 1), desired) };
}

const sum = (sets: SetSize[], count: (set: SetSize) => number): number =>
  sets.reduce((total, set) => total + count(set), 0);

const clamp = (value: number, most: number): number => Math.max(Math.min(value, most), 0);

/** The next `wanted` of the current set, followed by those of the old ones, which come oldest first. */
export function nextSizes(limits: RolloutLimits, current: SetSize, old: SetSize[]): number[] {
  const occupied = sum([current, ...old], (set) => Math.max(set.wanted, set.existing));
  const room = Math.max(limits.desired + limits.surge - occupied, 0);
  const grown = Math.min(current.wanted + room, limits.desired);
  return [
    grown,
    ...(limits.onDelete ? followDeletions(limits, grown, old) : shrink(limits, current, grown, old)),
  ];
}

/** Old sets give up the places of machines that someone deleted, and whatever exceeds the desired count. */
function followDeletions({ desired }: RolloutLimits, grown: number, old: SetSize[]): number[] {
  const held = (set: SetSize): number => Math.min(set.wanted, set.existing);
  let excess = grown + sum(old, held) - desired;
  return old.map((set) => {
    const cut = clamp(excess, held(set));
    excess -= cut;
    return held(set) - cut;
  });
}

function shrink(limits: RolloutLimits, current: SetSize, grown: number, old: SetSize[]): number[] {
  const all = [current, ...old];
  const floor = limits.desired - limits.unavailable;
  const leaving = sum([{ ...current, wanted: Math.min(current.wanted, grown) }, ...old], (set) =>
    Math.max(set.existing - set.wanted, 0),
  );
  const arriving = Math.max(current.wanted - current.available, 0);
  let budget = sum(all, (set) => set.wanted) - leaving - arriving - floor;
  let spare = sum(all, (set) => set.available) - floor;

  const next = old.map((set) => ({ ...set }));
  function cut(set: SetSize, most: number): void {
    // Nobody knows which machine a set will delete, so each one that goes may be an available one.
    const affordable = set.available > 0 ? set.wanted - set.existing + Math.max(spare, 0) : Infinity;
    const count = clamp(Math.min(budget, affordable), most);
    if (count === 0) return;
    set.wanted -= count;
    budget -= count;
    spare -= clamp(set.existing - set.wanted, set.available);
  }
  for (const set of next) cut(set, set.wanted - set.available);
  for (const set of next) cut(set, set.wanted);

  // That caution would wait for ever on an old machine that is broken. Once all is still, one may go.
  const still = grown === current.wanted && [current, ...next].every((set) => set.wanted === set.existing);
  const broken = next.find((set) => set.available < set.existing);
  if (still && broken && arriving === 0) broken.wanted--;
  return next.map((set) => set.wanted);
}

/** A paused MachineDeployment only scales: its sets, the latest last, keep their proportions. */
export function pausedSizes({ desired, surge, onDelete }: RolloutLimits, sets: SetSize[]): number[] {
  const sizes = sets.map((set) => set.wanted);
  const active = sizes.filter((size) => size > 0).length;
  if (active <= 1)
    return sizes.with(
      sizes.findIndex((size) => size > 0),
      desired,
    );
  if (onDelete) return sizes;
  const total = desired > 0 ? desired + surge : 0;
  const scaled = sizes.map((size) => Math.floor((size * total) / sum(sets, (set) => set.wanted)));
  const largest = sizes.lastIndexOf(Math.max(...sizes));
  const leftover = total - scaled.reduce((a, b) => a + b);
  return scaled.map((size, index) => (index === largest ? size + leftover : size));
}
