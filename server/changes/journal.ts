/** Carries out writes, and remembers them well enough to take them back. */
import { setTimeout as sleep } from 'node:timers/promises';
import { dequal as equal } from 'dequal';
import { toReferrer } from '@/lib/capi/template-use';
import { differences } from '@/lib/base/differences';
import { merge } from '@/lib/plan/merge';
import { describeWrite } from '@/lib/plan/wording';
import { targetOf, type Write } from '@/lib/plan/write';
import { refOf, sameObject, type KubeObject } from '@/lib/kube/object';
import { valueAt, withValue } from '@/lib/base/path';
import { isCreatedBy } from '@/lib/base/stored';
import { isKubeError } from '@/server/kube/error';
import type { PlanContext } from './planner';
import { clientFor, send } from './send';

const SENDS_PER_WRITE = 2;
const MOST_REFRESHES = 3;
const TRIES_PER_REVERT = 5;
const LONGEST_PAUSE_SECONDS = 2;

function sameTarget(a: Write, b: Write): boolean {
  return a.on === b.on && sameObject(refOf(targetOf(a)), refOf(targetOf(b)));
}

export class Journal {
  readonly warnings = new Set<string>();
  private done: Write[] = [];
  /** Writes that were sent, and whose fate could not be read back. */
  private readonly doubtful = new Set<Write>();
  /** Independent writes that were given up, each with the reason. */
  readonly failures = new Map<Write, string>();

  constructor(private readonly context: PlanContext) {}

  get landed(): Write[] {
    return this.done;
  }

  get inDoubt(): boolean {
    return this.doubtful.size > 0;
  }

  isDone(write: Write): boolean {
    return this.done.some((earlier) => sameTarget(earlier, write));
  }

  hasFailed(write: Write): boolean {
    return [...this.failures.keys()].some((earlier) => sameTarget(earlier, write));
  }

  async write(write: Write): Promise<void> {
    let current = write;
    for (let failures = 0, refreshes = 0; ;) {
      try {
        const { warnings } = await send(clientFor(this.context, write), current);
        for (const warning of warnings) this.warnings.add(warning);
        break;
      } catch (error) {
        if (!isKubeError(error)) throw error;
        const { code = 500, retryAfterSeconds = 0 } = error.details;
        if (code === 409 && write.before && write.after) {
          // The same values may be someone else's write, so only a new plan can tell whether the work is done.
          const refreshed = ++refreshes <= MOST_REFRESHES && (await this.onNewStatus(current));
          if (!refreshed) throw error;
          current = refreshed;
          continue;
        }
        // The reply may be lost while the write stands, or an earlier apply may have got this far.
        if ((code >= 500 || code === 409 || code === 404) && (await this.hasLanded(write, code >= 500)))
          break;
        if (++failures === SENDS_PER_WRITE || (code < 500 && code !== 429)) throw error;
        await sleep(Math.min(retryAfterSeconds, LONGEST_PAUSE_SECONDS) * 1000);
      }
    }
    if (!this.isDone(write)) this.done.push(write);
  }

  /**
   * Takes back what it safely can, the latest first, and describes what stands. `planned` are the writes of
   * the last plan, whose subjects may have come to refer to what was created.
   */
  async undo(planned: Write[]): Promise<string[]> {
    if (!this.inDoubt) {
      const uncommitted = this.done.slice(this.done.findLastIndex(({ commits }) => commits) + 1);
      for (const write of uncommitted.toReversed()) {
        const undone = await this.revertPatiently(write, planned);
        if (undone) this.done = this.done.filter((other) => other !== write);
      }
    }
    return this.standing(planned);
  }

  /** What became of each write. Empty when none has landed or failed by itself. */
  standing(planned: Write[]): string[] {
    const failed = [...this.failures].filter(([write]) => !this.doubtful.has(write));
    const tried = [
      ...failed.map(([write, reason]) => `Failed: ${describeWrite(write)}. ${reason}`),
      ...this.done.map((write) => `Done: ${describeWrite(write)}.`),
      ...[...this.doubtful].map((write) => `Not known, for lack of an answer: ${describeWrite(write)}.`),
    ];
    const left = planned.filter(
      (write) => !this.doubtful.has(write) && !this.isDone(write) && !this.hasFailed(write),
    );
    return tried.length > 0 ? [...tried, ...left.map((write) => `Not done: ${describeWrite(write)}.`)] : [];
  }

  private read(write: Write): Promise<KubeObject | undefined> {
    return clientFor(this.context, write).get(refOf(targetOf(write)));
  }

  /** The same write for a later version, if only the status is new. A busy object would outdate every plan. */
  private async onNewStatus(write: Write): Promise<Write | undefined> {
    const { before, after } = write;
    const fresh = await this.read(write);
    const resourceVersion = fresh?.metadata.resourceVersion;
    if (!fresh || !before || !after || resourceVersion === before.metadata.resourceVersion) return undefined;
    const updated = (object: KubeObject): KubeObject =>
      withValue(object, ['metadata', 'resourceVersion'], resourceVersion);
    const essential = (object: KubeObject): KubeObject =>
      withValue({ ...updated(object), status: undefined }, ['metadata', 'managedFields'], undefined);
    return equal(essential(fresh), essential(before))
      ? { ...write, before: updated(before), after: updated(after) }
      : undefined;
  }

  private async hasLanded(write: Write, replyLost: boolean): Promise<boolean> {
    const { before, after } = write;
    if (replyLost) this.doubtful.add(write);
    const fresh = await this.read(write);
    this.doubtful.delete(write);
    if (!after) return fresh?.metadata.uid !== before?.metadata.uid || !!fresh?.metadata.deletionTimestamp;
    if (!before) return isCreatedBy(fresh?.metadata.annotations, this.context.changeId);
    const { raisesGenerationBy: path } = write;
    const lasting = (object: KubeObject): KubeObject => (path ? withValue(object, path, true) : object);
    return (
      !!fresh &&
      differences(lasting(before), lasting(after)).every((each) =>
        equal(valueAt(fresh, each.path), each.after),
      )
    );
  }

  /** A controller often answers a write with one to the status, which outdates the read behind a revert. */
  private async revertPatiently(write: Write, planned: Write[]): Promise<boolean> {
    for (let tries = 1; ; tries++) {
      try {
        return await this.revert(write, planned);
      } catch (error) {
        if (!isKubeError(error, 409) || tries === TRIES_PER_REVERT) return false;
      }
    }
  }

  private async revert(write: Write, planned: Write[]): Promise<boolean> {
    const fresh = await this.read(write);
    if (!fresh) return true;
    if (write.before && write.after) {
      const { value, conflicts } = merge({ opened: write.after, mine: write.before, theirs: fresh });
      if (conflicts.length > 0) return false;
      await send(clientFor(this.context, write), { ...write, before: fresh, after: value });
      return true;
    }
    const owners = await Promise.all(
      planned.filter(({ commits }) => commits).map((pivot) => this.read(pivot)),
    );
    if (
      owners.some(
        (owner) => owner && toReferrer(owner).templates.some((ref) => sameObject(ref, refOf(fresh))),
      )
    )
      return false;
    await send(clientFor(this.context, write), { ...write, before: fresh, after: undefined });
    return true;
  }
}
