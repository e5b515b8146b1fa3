import { setTimeout as sleep } from 'node:timers/promises';
import type { KubeClient } from '@/sandbox/kube/client';
import { keyOf, type KubeObject } from '@/sandbox/kube/object';
import { debug } from '@/sandbox/log';

/** Translates between the version that is served and the one that the simulators speak. */
export interface Codec {
  read(served: KubeObject): KubeObject;
  write(object: KubeObject): KubeObject;
}

export interface FollowedKind {
  apiVersion: string;
  kind: string;
  codec?: Codec;
  /** Lets the API server drop fields that the kind lacks, where it would otherwise refuse them. */
  lenient?: boolean;
}

const RETRY_MS = 500;

// The sandbox runs its own etcd, so it may rely on resource versions being rising numbers.
const versionOf = (object: KubeObject): number => Number(object.metadata.resourceVersion);

/** The objects of one kind, kept current by a watch. */
export class Informer {
  readonly objects = new Map<string, KubeObject>();
  synced = false;
  private seen = 0;
  private stopped = false;

  constructor(
    private readonly client: KubeClient,
    readonly followed: FollowedKind,
    private readonly onChange: (object: KubeObject) => void,
  ) {
    void this.run();
  }

  stop(): void {
    this.stopped = true;
  }

  /** Takes the answer to a write, so that the writer never acts on a view that lacks it. */
  accept(served: KubeObject): KubeObject {
    return versionOf(served) > this.seen ? this.put(served) : this.decode(served);
  }

  private async run(): Promise<void> {
    while (!this.stopped) {
      try {
        const path = await this.client.pathOf(this.followed);
        await this.relist(path);
        for await (const { type, object } of this.client.watch(path, this.seen)) {
          if (type === 'ERROR' || this.stopped) break;
          this.seen = versionOf(object);
          if (type === 'DELETED') this.forget(object);
          else if (type !== 'BOOKMARK') this.put(object);
        }
      } catch (error) {
        if (this.synced) debug(`watching ${this.followed.kind}`, error);
      }
      await sleep(RETRY_MS);
    }
  }

  private async relist(path: string): Promise<void> {
    const list = await this.client.request<KubeObject & { items: KubeObject[] }>('GET', path);
    this.seen = versionOf(list);
    const present = new Set(list.items.map(keyOf));
    for (const [key, object] of this.objects) if (!present.has(key)) this.forget(object);
    for (const item of list.items) this.put(item);
    this.synced = true;
  }

  private decode(served: KubeObject): KubeObject {
    const { apiVersion, kind, codec } = this.followed;
    const metadata = { ...served.metadata, managedFields: undefined };
    const object = { ...served, apiVersion, kind, metadata };
    return codec?.read(object) ?? object;
  }

  private put(served: KubeObject): KubeObject {
    const known = this.objects.get(keyOf(served));
    if (known && versionOf(known) >= versionOf(served)) return known;
    const object = this.decode(served);
    this.objects.set(keyOf(object), object);
    this.onChange(object);
    return object;
  }

  private forget(gone: KubeObject): void {
    const known = this.objects.get(keyOf(gone));
    if (!known || versionOf(known) > this.seen) return;
    this.objects.delete(keyOf(gone));
    this.onChange(known);
  }
}
