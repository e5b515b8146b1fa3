/** Finds the operations that this process may run, and gives each its turn. */
import { noop } from 'es-toolkit';
import type { Operation } from '@/lib/features/operations/operation';
import { hasEnded } from '@/lib/features/operations/schedule';
import type { ClusterRef } from '@/lib/kube/cluster-ref';
import type { Runner, Runtime, Session } from '@/server/fleet/session';
import { errorMessage } from '@/server/kube/error';
import { pause, waitAtMost } from '@/server/kube/waiting';
import { log } from '@/server/log';
import { callerName } from '@/server/readers/caller-name';
import { isTrusted } from '@/server/readers/operation-record';
import { readOperations } from '@/server/readers/operations';
import { decisionBy, requireLeases } from './actor';
import { createRecord, pruneRecords } from './records';
import { OperationRun } from './run';

const TICK_MS = 250;
const IDLE_TICK_MS = 1_000;
/** An API server out of reach must not hold up the exit. The Lease then runs out by itself. */
const GRACE_MS = 5_000;

export class OperationRunner implements Runner {
  private readonly runs = new Map<string, OperationRun>();
  private readonly stopping = new AbortController();
  private readonly loop: Promise<void>;
  private ownName?: string;

  /** With `only`, it runs that one operation. */
  constructor(
    private readonly runtime: Runtime,
    private readonly only?: string,
  ) {
    this.loop = this.run();
  }

  async adoptDrain(
    session: Session,
    cluster: ClusterRef,
    changeId: string,
    queue: string[],
  ): Promise<boolean> {
    try {
      if ((await readOperations(session)).state.status !== 'live') return false;
      const [{ actor, approvedUntil, now }] = await Promise.all([
        decisionBy(session),
        requireLeases(session, changeId),
      ]);
      const baseline = {
        digest: '',
        generation: 0,
        machines: 0,
        newest: '',
        unhealthy: [],
        newestWorkload: '',
        queue,
      };
      const change = { type: 'drain-nodes' as const, nodes: queue };
      await createRecord(session, {
        id: changeId,
        goal: { type: 'drain', nodes: queue },
        createdAt: now,
        startedBy: actor.username,
        actor,
        approvedUntil,
        accepted: [],
        risks: {},
        steps: [
          {
            cluster,
            wave: 0,
            change,
            changeId,
            machines: queue.length,
            mostMachines: 0,
            phase: 'running',
            startedAt: now,
            baseline,
          },
        ],
      });
      return true;
    } catch (error) {
      log.warn({ id: changeId, reason: errorMessage(error) }, 'drain not shared with other replicas');
      return false;
    }
  }

  async stop(): Promise<void> {
    this.stopping.abort();
    await waitAtMost(
      GRACE_MS,
      this.loop.then(() => Promise.all([...this.runs.values()].map((run) => run.stop('stopped')))),
    );
  }

  private async run(): Promise<void> {
    const { signal } = this.stopping;
    while (!signal.aborted) {
      await this.tick().catch((error: unknown) =>
        log.warn({ reason: errorMessage(error) }, 'operations delayed'),
      );
      await pause(this.runs.size > 0 ? TICK_MS : IDLE_TICK_MS, signal);
    }
  }

  /** Two kubeconfigs of one person share a key, and may have different rights. */
  private async mayRun({ actor }: Operation): Promise<boolean> {
    if (this.runtime.settings.oidc) return !!actor.groups;
    this.ownName ??= await callerName({ ...this.runtime, caller: { kind: 'console' } });
    return !actor.groups && actor.username === this.ownName;
  }

  private async tick(): Promise<void> {
    const { records } = await readOperations(this.runtime);
    const trusted = records.filter(isTrusted).filter(({ id }) => (this.only ?? id) === id);
    const open = new Set<string>();
    for (const record of trusted) {
      if (
        hasEnded(record.operation) ||
        !(await this.mayRun(record.operation)) ||
        this.stopping.signal.aborted
      )
        continue;
      const run = this.runs.get(record.id) ?? new OperationRun(this.runtime, record);
      this.runs.set(record.id, run);
      open.add(record.id);
      run.tick(record.operation);
    }
    for (const [id, run] of this.runs) {
      if (open.has(id) || this.stopping.signal.aborted) continue;
      this.runs.delete(id);
      const hasFinished = trusted.some((record) => record.id === id && hasEnded(record.operation));
      void run
        .stop(hasFinished ? 'cancelled' : 'stopped')
        .then(() => pruneRecords(this.runtime))
        .catch(noop);
    }
  }
}
