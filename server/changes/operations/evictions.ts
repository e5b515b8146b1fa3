/** The evictions that an operation's drains have under way in this process. */
import type { Step } from '@/lib/features/operations/operation';
import { drainNodes } from '@/server/changes/nodes/drain/runner';
import { clientOn } from '@/server/fleet/client';
import type { Session } from '@/server/fleet/session';
import { callerKey } from '@/server/kube/caller';
import { pause } from '@/server/kube/waiting';
import { log } from '@/server/log';

/** Keeps a drain that cannot write to its nodes from being started again at once. */
const REST_MS = 3_000;

type Reason = 'cancelled' | 'stopped';

export class Evictions {
  /** By the ID of the step's change. */
  private readonly running = new Map<
    string,
    { caller: string; stop: AbortController; ended: Promise<unknown> }
  >();

  /** Does nothing while they are running with the same rights. */
  start(session: Session, step: Step, queue: string[]): void {
    const { changeId: id, cluster } = step;
    const [present, caller] = [this.running.get(id), callerKey(session.caller)];
    if (present && present.caller !== caller) this.end(step, 'stopped');
    if (present) return;
    const stop = new AbortController();
    const ended = drainNodes(
      () => clientOn(session, cluster, 'workload'),
      { id, queue, takesOver: true },
      stop.signal,
    )
      .catch((error: unknown) => log.error({ err: error }, 'drain failed'))
      .then(() => pause(REST_MS, stop.signal))
      .finally(() => this.running.delete(id));
    this.running.set(id, { caller, stop, ended });
  }

  end({ changeId }: Step, reason: Reason): void {
    this.running.get(changeId)?.stop.abort(reason);
  }

  keepOnly(steps: Step[], reason: Reason): void {
    for (const [id, { stop }] of this.running)
      if (!steps.some(({ changeId }) => changeId === id)) stop.abort(reason);
  }

  ended(): Promise<unknown> {
    return Promise.all([...this.running.values()].map(({ ended }) => ended));
  }
}
