/** Finds nodes for pods. Pods that ask alike share one pass over the nodes, so the work is not pods × nodes. */
import { remembered } from '@/lib/collections';
import type { Demands } from '@/lib/scheduling/demands';
import { roomMisfits, ruleMisfits, type Host } from '@/lib/scheduling/fit';
import type { Load } from '@/lib/scheduling/load';
import { preferenceFor } from '@/lib/scheduling/node-terms';

export interface Seat {
  host: Host;
  load: Load;
  /** It is being drained, or gone. */
  closed: boolean;
}

/** What some pods ask, all alike. Needs with equal selectors, affinity and tolerations have the same `rules`. */
export interface Need {
  demands: Demands;
  rules: string;
}

export function needFinder(): (demands: Demands) => Need {
  const needs = new Map<string, Need>();
  return (demands) =>
    remembered(needs, JSON.stringify(demands), () => ({
      demands,
      rules: JSON.stringify([demands.nodeSelector, demands.terms, demands.tolerations]),
    }));
}

export class OutOfEffort extends Error {}

/** Counts looks at a node, so that no cluster can hold up a review, and the same cluster always gets the same. */
export class Effort {
  constructor(public left: number) {}

  spend(looks: number): void {
    this.left -= looks;
    if (this.left < 0) throw new OutOfEffort();
  }
}

/** The seats that passed so far, and how far the search has come. A seat only fills, so one that failed stays out. */
interface Search {
  found: Seat[];
  next: number;
}

/** Like the scheduler in a large cluster, it ranks only the first nodes that fit. */
const RANKED = 12;

/** The scheduler's heaviest weights: PreferNoSchedule, preferred affinity, and the emptiest node. */
function scoreOf({ requests, preferences = [] }: Demands, { host, load }: Seat): number {
  const free = (name: string): number =>
    1 - ((load.requested[name] ?? 0) + (requests[name] ?? 0)) / (host.allocatable[name] || 1);
  const shunned = host.taints.some(({ effect }) => effect === 'PreferNoSchedule');
  const wishes = preferences.reduce((sum, { weight }) => sum + weight, 0);
  return (
    (shunned ? 0 : 3) +
    (wishes && (2 * preferenceFor(preferences, host)) / wishes) +
    (free('cpu') + free('memory')) / 2
  );
}

export class Seating {
  readonly seats: Seat[] = [];
  private readonly allowed = new Map<string, Search>();
  private readonly roomy = new Map<Need, Search>();

  /** `whim` stands for the scheduler's other scores. */
  constructor(
    private readonly effort: Effort,
    private readonly whim: () => number,
  ) {}

  find(need: Need): Seat | undefined {
    const search = remembered(this.roomy, need, () => ({ found: [], next: 0 }));
    const hasRoom = ({ closed, host, load }: Seat): boolean =>
      !closed && roomMisfits(need.demands, host, load).length === 0;
    this.effort.spend(search.found.length + 1);
    search.found = search.found.filter(hasRoom);
    while (search.found.length < RANKED) {
      const seat = this.allowedSeat(need, search.next);
      if (!seat) break;
      search.next++;
      this.effort.spend(1);
      if (hasRoom(seat)) search.found.push(seat);
    }

    let best: { seat: Seat; score: number } | undefined;
    for (const seat of search.found) {
      const score = scoreOf(need.demands, seat) + this.whim();
      if (!best || score > best.score) best = { seat, score };
    }
    return best?.seat;
  }

  private allowedSeat({ rules, demands }: Need, index: number): Seat | undefined {
    const search = remembered(this.allowed, rules, () => ({ found: [], next: 0 }));
    while (search.found.length <= index) {
      const seat = this.seats[search.next];
      if (!seat) break;
      search.next++;
      this.effort.spend(1);
      if (ruleMisfits(demands, seat.host).length === 0) search.found.push(seat);
    }
    return search.found[index];
  }
}
