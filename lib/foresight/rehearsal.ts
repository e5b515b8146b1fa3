/** Plays a transition through, step by step, as Cluster API, the eviction API and the scheduler would. */
import { remembered } from '@/lib/collections';
import { misfitsOf } from '@/lib/scheduling/fit';
import { addToLoad } from '@/lib/scheduling/load';
import { needsAllowance, type Budget } from './budgets';
import { comesBack, type Mover } from './movers';
import { Seating, type Effort, type Need, type Seat } from './seating';
import type { Seeker, Source, Stage } from './stage';
import type { Exit } from './transition';

/** What Kubernetes leaves to chance: the order in which pods are placed, and the choice among nodes that fit. */
export interface Luck {
  order(seekers: Seeker[]): Seeker[];
  whim(): number;
}

export interface Outcome {
  stranded: Mover[];
  /** Pods whose budget was spent on pods that found no room. */
  held: Mover[];
  /** Pods that wait for a machine to come, but not for ever. */
  delayed: Set<Mover>;
  /** Nodes that the autoscaler adds, by group. */
  grown: Map<string, number>;
  /** Barred pods for which no other node has room. */
  cannotReturn: Mover[];
  /** The nodes that remain. */
  seats: Seat[];
}

type Progress = Stage['lanes'][number] & { started: number; arrived: number; draining: Exit[] };

export class Rehearsal {
  private readonly lasting: Seating;
  /** Nodes whose turn is yet to come. Cluster API taints them, so that pods go there last. */
  private readonly doomed: Seating;
  private readonly seats = new Map<string | undefined, Seat>();
  private readonly residents = new Map<string | undefined, Seeker[]>();
  private readonly waiting = new Map<Need, Seeker[]>();
  private readonly spent = new Map<Budget, number>();
  private readonly held: Mover[] = [];
  private readonly delayed = new Set<Mover>();
  private readonly grown = new Map<string, number>();

  constructor(
    private readonly stage: Stage,
    private readonly luck: Luck,
    private readonly effort: Effort,
  ) {
    this.lasting = new Seating(effort, luck.whim);
    this.doomed = new Seating(effort, luck.whim);
    effort.spend(stage.seats.length);
    const leaving = stage.lanes.flatMap(({ exits }) => exits.map(({ node }) => node));
    for (const node of leaving) this.residents.set(node, [...(stage.residents.get(node) ?? [])]);
    for (const { host, load, closed } of stage.seats) {
      const seat = {
        host,
        closed,
        load: { ...load, requested: { ...load.requested }, hostPorts: [...load.hostPorts] },
      };
      this.seats.set(host.name, seat);
      if (!this.residents.has(host.name)) this.lasting.seats.push(seat);
    }
    for (const node of leaving.reverse()) this.doomed.seats.push(...[this.seats.get(node) ?? []].flat());
  }

  run(): Outcome {
    const lanes = this.stage.lanes.map((lane): Progress => ({
      ...lane,
      started: 0,
      arrived: 0,
      draining: [],
    }));
    for (const lane of lanes) this.beginDrains(lane);
    for (const seeker of this.luck.order(this.stage.homeless)) this.displace(seeker);
    // After a stall it goes on as if the operator had lifted the budget, to tell what would follow.
    while (this.advance(lanes) || this.autoscale() || this.liftBudgets(lanes));

    const stranded = [...this.waiting.values()].flat().flatMap(({ mover }) => mover ?? []);
    for (const mover of stranded) this.delayed.delete(mover);
    const cannotReturn = this.luck
      .order(this.stage.barred)
      .flatMap((seeker) => (this.place(seeker) ? [] : (seeker.mover ?? [])));
    const { held, delayed, grown } = this;
    return {
      stranded,
      held,
      delayed,
      grown,
      cannotReturn,
      seats: this.lasting.seats.filter(({ closed }) => !closed),
    };
  }

  private advance(lanes: Progress[]): boolean {
    let moved = false;
    for (const lane of lanes) {
      for (; lane.arrived < lane.arriving && lane.room > 0; lane.room--, lane.spare++) {
        this.welcome(lane.source?.seat(lane.arrived));
        lane.arrived++;
        moved = true;
      }
      this.beginDrains(lane);
    }
    if (moved) this.retry();

    const exits = lanes.flatMap(({ draining }) => draining);
    const queue = this.luck.order(exits.flatMap(({ node }) => this.residents.get(node) ?? []));
    this.effort.spend(queue.length + exits.length);
    const evicted = new Set<Seeker>();
    for (const seeker of queue) {
      if (this.holdingBudget(seeker)) continue;
      evicted.add(seeker);
      this.displace(seeker);
    }
    for (const { node } of exits)
      this.residents.set(node, this.residents.get(node)?.filter((each) => !evicted.has(each)) ?? []);
    for (const lane of lanes) {
      const unfinished = lane.draining.filter(({ node }) => this.residents.get(node)?.length);
      lane.room += lane.draining.length - unfinished.length;
      moved ||= unfinished.length < lane.draining.length;
      lane.draining = unfinished;
    }
    return moved || evicted.size > 0;
  }

  private beginDrains(lane: Progress): void {
    // With nothing more to come, waiting for a machine would be waiting for ever.
    while (
      lane.spare > 0 ||
      (lane.draining.length === 0 && (lane.arrived === lane.arriving || lane.room <= 0))
    ) {
      const exit = lane.exits[lane.started];
      if (!exit) return;
      lane.started++;
      lane.spare--;
      lane.draining.push(exit);
      const seat = this.seats.get(exit.node);
      if (seat) seat.closed = true;
    }
  }

  /** A budget that allows nothing from the start needs no rehearsal: `stalls.ts` reports it. */
  private holdingBudget({ mover }: Seeker): Budget | undefined {
    if (mover?.fate !== 'evicted') return undefined;
    return mover.budgets.find(
      (budget) =>
        budget.allowed > 0 &&
        (this.spent.get(budget) ?? 0) >= budget.allowed &&
        needsAllowance(mover.pod, budget),
    );
  }

  private spend({ mover }: Seeker, disruptions: number): void {
    for (const budget of mover?.pod.ready ? mover.budgets : [])
      this.spent.set(budget, (this.spent.get(budget) ?? 0) + disruptions);
  }

  private displace(seeker: Seeker): void {
    const { mover, need } = seeker;
    if (mover && !comesBack(mover.pod)) return this.spend(seeker, 1);
    if (this.place(seeker)) return;
    this.spend(seeker, 1);
    if (mover) this.delayed.add(mover);
    remembered(this.waiting, need, () => []).push(seeker);
  }

  private place(seeker: Seeker): boolean {
    const seat = this.lasting.find(seeker.need) ?? this.doomed.find(seeker.need);
    if (!seat) return false;
    addToLoad(seat.load, seeker.need.demands);
    this.residents.get(seat.host.name)?.push(seeker);
    return true;
  }

  private welcome(seat: Seat | undefined): void {
    if (seat) this.lasting.seats.push(seat);
  }

  /** Takes turns among the needs, as the scheduler's queue would. */
  private retry(): void {
    let hopeful = [...this.waiting.values()];
    while (hopeful.length > 0) {
      const placed = this.luck
        .order(hopeful.flatMap((queue) => queue.slice(-1)))
        .filter((seeker) => this.place(seeker));
      hopeful = placed.map((seeker) => {
        const queue = this.waiting.get(seeker.need) ?? [];
        queue.pop();
        this.spend(seeker, -1);
        if (queue.length === 0) this.waiting.delete(seeker.need);
        return queue;
      });
    }
  }

  private autoscale(): boolean {
    const needs = [...this.waiting]
      .filter(([, queue]) => queue.some(({ mover }) => mover))
      .map(([need]) => need);
    const grows = (source: Source): boolean => {
      const added = this.grown.get(source.group) ?? 0;
      const seat = source.seat(added);
      this.effort.spend(needs.length);
      const helps = needs.some(({ demands }) => misfitsOf(demands, seat.host, seat.load).length === 0);
      if (added >= source.headroom || !helps) return false;
      this.grown.set(source.group, added + 1);
      this.welcome(seat);
      this.retry();
      return true;
    };
    return !!this.stage.autoscalerRuns && this.stage.elastic.some(grows);
  }

  private liftBudgets(lanes: Progress[]): boolean {
    const stuck = lanes
      .flatMap(({ draining }) => draining)
      .flatMap(({ node }) => this.residents.get(node) ?? []);
    for (const { mover } of stuck) if (mover) this.held.push(mover);
    for (const budget of stuck.flatMap((seeker) => this.holdingBudget(seeker) ?? []))
      this.spent.set(budget, -Infinity);
    return stuck.length > 0;
  }
}
