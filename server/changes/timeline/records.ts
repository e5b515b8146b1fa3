/** The timeline's ConfigMaps while one replica has the Lease. They are read once, and written at a bounded rate. */
import { noop } from 'es-toolkit';
import type { StoredFormat } from '@/lib/base/stored';
import { withSpan } from '@/lib/features/timeline/coverage';
import { COVERAGE, TIMELINE, trimmed, type Span, type Timeline } from '@/lib/features/timeline/record';
import { CONFIG_MAP } from '@/lib/kube/config-map';
import { refOf, type KubeObject } from '@/lib/kube/object';
import type { Runtime } from '@/server/fleet/session';
import { consoleClient, stateNamespaceOf } from '@/server/readers/operations';
import { COVERAGE_NAME, pack, timelineRef, unpack } from '@/server/readers/timeline';

const WRITE_EVERY_MS = 10_000;
/** In base64, of the 1 MiB that a ConfigMap holds. */
const MOST_BYTES = 256 * 2 ** 10;

export class TimelineRecords {
  private readonly timelines = new Map<string, Timeline>();
  private readonly unsaved = new Set<string>();
  private readonly writtenAt = new Map<string, number>();

  private constructor(
    private readonly runtime: Runtime,
    private readonly objects: Map<string, KubeObject>,
  ) {
    for (const [name, object] of objects) {
      const timeline = unpack(TIMELINE, object);
      if (timeline) this.timelines.set(name, timeline);
    }
  }

  static async load(runtime: Runtime): Promise<TimelineRecords> {
    const options = { namespace: stateNamespaceOf(runtime), labelSelector: TIMELINE.key };
    const objects = await consoleClient(runtime).list(CONFIG_MAP, options);
    return new TimelineRecords(runtime, new Map(objects.map((object) => [object.metadata.name, object])));
  }

  /** Until when the last recorder is known to have watched. */
  get coveredUntil(): string | undefined {
    return unpack(COVERAGE, this.objects.get(COVERAGE_NAME))?.spans.at(-1)?.to;
  }

  get(name: string): Timeline | undefined {
    return this.timelines.get(name);
  }

  set(name: string, timeline: Timeline): void {
    this.timelines.set(name, timeline);
    this.unsaved.add(name);
  }

  /** Writes those that are due, or with `all` every one that has changed. */
  async save(all = false): Promise<void> {
    for (const name of this.unsaved) {
      const timeline = this.timelines.get(name);
      if (!timeline || (!all && performance.now() - (this.writtenAt.get(name) ?? -Infinity) < WRITE_EVERY_MS))
        continue;
      let kept = trimmed(timeline, this.oldest);
      let object = this.packed(TIMELINE, kept, name);
      while (kept.entries.length > 0 && JSON.stringify(object).length > MOST_BYTES) {
        kept = { ...kept, entries: kept.entries.slice(Math.ceil(kept.entries.length / 4)) };
        object = this.packed(TIMELINE, kept, name);
      }
      await this.write(object);
      this.timelines.set(name, kept);
      this.unsaved.delete(name);
    }
  }

  async cover(span: Span): Promise<void> {
    const coverage = withSpan(unpack(COVERAGE, this.objects.get(COVERAGE_NAME)), span, this.oldest);
    await this.write(this.packed(COVERAGE, coverage, COVERAGE_NAME));
  }

  /** Drops entries past their term, and the record of a group that is gone once it has none left. */
  async prune(present: ReadonlySet<string>): Promise<void> {
    for (const [name, timeline] of this.timelines) {
      const { entries } = trimmed(timeline, this.oldest);
      const object = this.objects.get(name);
      if (entries.length < timeline.entries.length) this.unsaved.add(name);
      if (present.has(name) || entries.length > 0 || !object) continue;
      await consoleClient(this.runtime)
        .delete(refOf(object), object.metadata.uid ?? '')
        .catch(noop);
      for (const each of [this.timelines, this.objects, this.unsaved, this.writtenAt]) each.delete(name);
    }
  }

  private get oldest(): string {
    return new Date(Date.now() - this.runtime.settings.timelineDays * 86_400_000).toISOString();
  }

  private packed<Content extends object>(
    format: StoredFormat<Content>,
    content: Content,
    name: string,
  ): KubeObject {
    return pack(format, content, timelineRef(this.runtime, name));
  }

  /** Only over the version that it has read, so that a replica which has lost the Lease overwrites nothing. */
  private async write(next: KubeObject): Promise<void> {
    const { name } = next.metadata;
    const client = consoleClient(this.runtime);
    const resourceVersion = this.objects.get(name)?.metadata.resourceVersion;
    const body = { metadata: { resourceVersion }, binaryData: next.binaryData };
    const { object } = await (resourceVersion
      ? client.patch(refOf(next), { type: 'merge', body })
      : client.create(next));
    this.objects.set(name, object);
    this.writtenAt.set(name, performance.now());
  }
}
