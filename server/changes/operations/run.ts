/** Runs one operation, for as long as this process holds its Lease. It can be killed at any line. */
import { dequal as equal } from 'dequal';
import { Mutex } from 'es-toolkit';
import { halted } from '@/lib/features/operations/advance';
import { ended } from '@/lib/features/operations/decisions';
import type { Operation, Step } from '@/lib/features/operations/operation';
import { currentSteps, hasTermEnded, waitOf } from '@/lib/features/operations/schedule';
import { standingOf, type Observation } from '@/lib/features/operations/standing';
import { Lease } from '@/server/changes/lease';
import { explain } from '@/server/fleet/failure';
import type { Runtime, Session } from '@/server/fleet/session';
import { errorMessage } from '@/server/kube/error';
import { log } from '@/server/log';
import { observe } from '@/server/readers/observation';
import type { TrustedRecord } from '@/server/readers/operation-record';
import { consoleClient, LEASE } from '@/server/readers/operations';
import { sessionOf } from './actor';
import { auditStep } from './audit';
import { Evictions } from './evictions';
import { updateRecord } from './records';
import { apply, follow, prepare } from './step';
import { followProposal } from './through-git';

/** Controllers report a change in several writes, between which a group can look finished, or a budget closed. */
const AT_REST_MS = 3_000;
/** A control plane that is being upgraded can be out of reach for a while. */
const OUTAGE_MS = 600_000;

/** The record keeps no `undefined`. */
const isSame = (a: unknown, b: unknown): boolean =>
  equal(JSON.parse(JSON.stringify(a ?? null)), JSON.parse(JSON.stringify(b ?? null)));

/** How long a conclusion must hold before it is stored. */
function patienceFor(step: Step, next: Step): number {
  if (next.halt && !step.halt) return next.halt.kind === 'unreachable' ? OUTAGE_MS : AT_REST_MS;
  const isGate = ['running', 'checking', 'soaking'].includes(step.phase) && next.phase !== step.phase;
  return isGate ? AT_REST_MS : 0;
}

export class OperationRun {
  private readonly lease: Lease;
  private readonly evictions = new Evictions();
  private readonly writing = new Mutex();
  /** By a step's index. The Lease has the index -1. */
  private readonly turns = new Map<number, Promise<void>>();
  private readonly conclusions = new Map<number, { what: string; since: number }>();
  private readonly restingUntil = new Map<number, number>();

  constructor(
    private readonly runtime: Runtime,
    { object: { apiVersion, kind, metadata } }: TrustedRecord,
  ) {
    const { name, namespace, uid = '' } = metadata;
    this.lease = new Lease(
      consoleClient(runtime),
      { ...LEASE, name, namespace },
      { apiVersion, kind, name, uid },
    );
  }

  /** Starts a turn for each step that has none under way. */
  tick(operation: Operation): void {
    this.begin(-1, operation, () => this.lease.keep());
    const steps = this.lease.isHeld ? currentSteps(operation) : [];
    this.evictions.keepOnly(steps, this.lease.isHeld ? 'cancelled' : 'stopped');
    for (const step of steps) {
      const index = operation.steps.indexOf(step);
      this.begin(index, operation, () => this.takeTurn(operation, step, index));
    }
  }

  /** `cancelled` ends its drains for good, and `stopped` leaves them for a successor. */
  async stop(reason: 'cancelled' | 'stopped'): Promise<void> {
    this.evictions.keepOnly([], reason);
    await Promise.all([this.evictions.ended(), ...this.turns.values()]);
    await this.lease.release();
  }

  private begin(index: number, { id }: Operation, work: () => Promise<void>): void {
    if (this.turns.has(index) || performance.now() < (this.restingUntil.get(index) ?? 0)) return;
    const turn = work()
      .catch((error: unknown) => {
        this.rest(index);
        log.warn({ operation: id, reason: errorMessage(error) }, 'operation delayed');
      })
      .finally(() => this.turns.delete(index));
    this.turns.set(index, turn);
  }

  private rest(index: number): void {
    this.restingUntil.set(index, performance.now() + AT_REST_MS);
  }

  private async takeTurn(operation: Operation, step: Step, index: number): Promise<void> {
    const session = sessionOf(this.runtime, operation);
    // The forge and the cluster are asked afresh for a proposal.
    if (step.phase === 'proposed') this.rest(index);
    // The watch may be behind, so the record is written once more before anything is applied in its name.
    if (step.phase === 'applying' && !hasTermEnded(operation, Date.now())) {
      if (await this.commit(operation, index, step, step))
        await this.applyStep(session, operation, index, step);
      return;
    }
    const next = await this.conclude(session, operation, step);
    if (!this.hasHeld(index, step, next) || !(await this.commit(operation, index, step, next))) return;
    if (next.phase === 'applying' && !next.halt) await this.applyStep(session, operation, index, next);
  }

  private async applyStep(session: Session, operation: Operation, index: number, step: Step): Promise<void> {
    const next = await apply(session, operation, step);
    if (this.hasHeld(index, step, next)) await this.commit(operation, index, step, next);
  }

  private async conclude(session: Session, operation: Operation, step: Step): Promise<Step> {
    const now = Date.now();
    const stop = (kind: 'term-ended' | 'refused' | 'unreachable', details: string[]): Step => {
      if (kind !== 'unreachable') this.evictions.end(step, 'stopped');
      // A drain of single nodes has nobody to resume it, and shows as interrupted on its nodes.
      return !step.group && kind !== 'unreachable'
        ? ended(step, 'cancelled', new Date(now).toISOString())
        : halted(step, kind, details, now);
    };
    if (
      waitOf(operation, step, now) &&
      !(waitOf(operation, step, now) === 'window' && hasTermEnded(operation, now))
    )
      return step;
    if (hasTermEnded(operation, now)) return stop('term-ended', []);
    try {
      const seen = await observe(session, step.cluster);
      if ('cause' in seen) return stop(seen.cause, [seen.reason]);
      if (step.phase === 'pending') return await prepare(session, operation, step, seen);
      if (step.phase === 'proposed') return await followProposal(session, step);
      this.keepEvicting(session, step, seen);
      return follow(step, seen);
    } catch (error) {
      const { status, message } = explain(error);
      return stop(status === 502 ? 'unreachable' : 'refused', [message]);
    }
  }

  private keepEvicting(session: Session, step: Step, seen: Observation): void {
    if (step.phase !== 'running' || !step.baseline?.queue) return;
    const { finished, stopped } = standingOf(step, step.baseline, seen, Date.now());
    if (!finished && !stopped) this.evictions.start(session, step, step.baseline.queue);
  }

  /** Whether `next` differs from `step`, and has been the conclusion for long enough. */
  private hasHeld(index: number, step: Step, next: Step): boolean {
    if (isSame(step, next)) {
      this.conclusions.delete(index);
      return false;
    }
    const what = `${step.phase} ${next.phase} ${next.halt?.kind}`;
    const earlier = this.conclusions.get(index);
    const since = earlier?.what === what ? earlier.since : performance.now();
    this.conclusions.set(index, { what, since });
    if (performance.now() - since >= patienceFor(step, next)) return true;
    // A review and an apply cost more than a look at the stores.
    if (step.phase === 'pending' || step.phase === 'applying') this.rest(index);
    return false;
  }

  /** Stores `next`, unless the step or the approval has changed since `step` was read, or it may no longer start. */
  private async commit(read: Operation, index: number, step: Step, next: Step): Promise<boolean> {
    await this.writing.acquire();
    try {
      const stored = await updateRecord(this.runtime, read.id, (present) => {
        const own = present.steps[index];
        if (!own || !this.lease.isHeld || !isSame(own, step) || present.approvedUntil !== read.approvedUntil)
          return undefined;
        if (next.phase !== 'pending' && waitOf(present, own, Date.now())) return undefined;
        return { ...present, steps: present.steps.with(index, next) };
      });
      if (stored) auditStep(stored, index, step, next);
      if (stored && next !== step) this.conclusions.delete(index);
      return !!stored;
    } finally {
      this.writing.release();
    }
  }
}
