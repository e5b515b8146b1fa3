/** Looks at every group every few seconds, and records what has changed. Only the replica with the Lease does. */
import { dequal as equal } from 'dequal';
import { noop } from 'es-toolkit';
import type { Group } from '@/lib/capi/group';
import { advance, changedFields, departed, firstTimeline } from '@/lib/features/timeline/advance';
import { changedPaths } from '@/lib/features/timeline/author';
import { HEARTBEAT_MS } from '@/lib/features/timeline/coverage';
import { observe } from '@/lib/features/timeline/observe';
import type { Observation, Span, Timeline } from '@/lib/features/timeline/record';
import { describeAuthor } from '@/lib/features/timeline/wording';
import { clusterKey } from '@/lib/kube/cluster-ref';
import { Lease } from '@/server/changes/lease';
import type { Runtime, Session } from '@/server/fleet/session';
import { errorMessage } from '@/server/kube/error';
import { pause, waitAtMost } from '@/server/kube/waiting';
import { log } from '@/server/log';
import { awaitManagement, type ClusterView } from '@/server/readers/management';
import { consoleClient, LEASE, stateNamespaceOf } from '@/server/readers/operations';
import { readStalls } from '@/server/readers/stalls';
import { timelineName } from '@/server/readers/timeline';
import { deletersIn, readAuthor, readChangeEvents } from './authors';
import { recordRevision } from './outside-revisions';
import { TimelineRecords } from './records';

const LOOK_MS = 3_000;
const KEEP_MS = 1_000;
const RETRY_MS = 10_000;
/** A longer time between two looks is a gap, as when a laptop has slept. */
const MOST_BETWEEN_LOOKS_MS = 30_000;
const GRACE_MS = 5_000;

interface Term {
  records: TimelineRecords;
  /** The unbroken run of looks that ends with the last one. */
  span?: Span;
  coveredAt: number;
}

export class TimelineRecorder {
  private readonly session: Session;
  private readonly lease: Lease;
  private readonly stopping = new AbortController();
  private readonly loops: Promise<unknown>;
  private term?: Term;

  constructor(runtime: Runtime) {
    this.session = { ...runtime, caller: { kind: 'console' } };
    const ref = { ...LEASE, name: 'nodedeck-timeline', namespace: stateNamespaceOf(runtime) };
    this.lease = new Lease(consoleClient(runtime), ref);
    this.loops = Promise.all([
      this.repeat(KEEP_MS, () => this.lease.keep()),
      this.repeat(LOOK_MS, () => this.look()),
    ]);
  }

  async stop(): Promise<void> {
    this.stopping.abort();
    const finish = async (): Promise<void> => {
      await this.loops;
      const { records, span } = this.term ?? {};
      await records?.save(true);
      if (span) await records?.cover(span);
    };
    await waitAtMost(
      GRACE_MS,
      finish()
        .catch(noop)
        .then(() => this.lease.release()),
    );
  }

  private async repeat(everyMs: number, work: () => Promise<void>): Promise<void> {
    const { signal } = this.stopping;
    while (!signal.aborted) {
      const failed = await work().catch((error: unknown) => {
        if (!signal.aborted) log.warn({ reason: errorMessage(error) }, 'timeline not recorded');
        return true;
      });
      await pause(failed ? RETRY_MS : everyMs, signal);
    }
  }

  private async look(): Promise<void> {
    const earlier = this.term;
    // After a failure the records are read anew. They hold the last look that was saved, so nothing is lost.
    this.term = undefined;
    if (!this.lease.isHeld) return;
    const term: Term = earlier ?? { records: await TimelineRecords.load(this.session), coveredAt: -Infinity };
    const { records } = term;
    const clusters = await awaitManagement(this.session);
    const now = new Date().toISOString();
    const since = Date.parse(term.span?.to ?? records.coveredUntil ?? now);
    for (const view of clusters) await this.lookAt(view, records, since);
    await records.save();

    const isUnbroken = Date.parse(now) - since < MOST_BETWEEN_LOOKS_MS;
    if (term.span && !isUnbroken) await records.cover(term.span);
    const span = { from: term.span && isUnbroken ? term.span.from : now, to: now };
    if (Date.parse(now) - term.coveredAt >= HEARTBEAT_MS) {
      await records.cover(span);
      await records.prune(
        new Set(clusters.flatMap(({ ref, groups }) => groups.map((group) => timelineName(ref, group)))),
      );
      term.coveredAt = Date.parse(now);
    }
    this.term = { ...term, span };
  }

  private async lookAt(view: ClusterView, records: TimelineRecords, since: number): Promise<void> {
    const { ref, groups, objects, machines } = view;
    if (!machines) return;
    const stalls = await readStalls(this.session, view);
    for (const group of groups.filter(({ object }) => object)) {
      const name = timelineName(ref, group);
      const timeline = records.get(name);
      const stall = stalls.get(group);
      // A stall's sentence grows with the clock, which is no news.
      const told =
        stall && stall.cause === timeline?.last.stall?.cause ? timeline.last.stall : stall && { ...stall };
      const next = observe({ group, objects }, machines, told, timeline?.last);
      if (!timeline)
        records.set(name, firstTimeline(clusterKey(ref), group.name, next, new Date().toISOString()));
      else if (!equal(timeline.last, next))
        records.set(name, await this.advanced(timeline, next, view, group, since));
    }
  }

  private async advanced(
    timeline: Timeline,
    next: Observation,
    view: ClusterView,
    group: Group,
    since: number,
  ): Promise<Timeline> {
    const { ref, objects, machines = [] } = view;
    const { last } = timeline;
    const client = consoleClient(this.session);
    const scope = { group, objects };
    const isChanged = changedFields(last, next).length > 0;
    const events =
      isChanged || departed(last, next).length > 0
        ? await readChangeEvents(client, ref.namespace, since)
        : [];
    const author = isChanged
      ? await readAuthor(client, scope, events, { since, changed: changedPaths(last, next) })
      : undefined;
    await recordRevision(client, scope, machines, {
      last,
      next,
      replacedBy: author ? describeAuthor(author) : null,
    }).catch((error: unknown) =>
      log.warn(
        { cluster: clusterKey(ref), group: group.name, reason: errorMessage(error) },
        'revision not recorded',
      ),
    );
    return advance(timeline, next, {
      now: new Date().toISOString(),
      machines,
      author,
      deletedBy: deletersIn(events),
    });
  }
}
