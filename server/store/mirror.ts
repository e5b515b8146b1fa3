import { isDeepStrictEqual } from 'node:util';
import type { ApiResource } from '@/lib/kube/object';
import { isKubeError, KubeError } from '@/server/kube/error';
import { listPages } from '@/server/kube/pages';
import { resourceName } from '@/server/kube/paths';
import { linkedAbort, pause } from '@/server/kube/waiting';
import { follow, type Cursor, type Follower } from './follow';
import { inBatches, NamespaceFinder, pinnedNamespace } from './scopes';
import type { Watch } from './store';
import type { WatchedCluster } from './watched-cluster';
import { keyOf, type Table } from './table';

/** A complete list, and where to watch from. */
export interface Listing {
  resource: ApiResource;
  cursors: Cursor[];
  /** The namespaces that were listed one by one, because the whole cluster could not be. */
  onlyIn?: string[];
}

type Rows = Pick<Table<unknown, never>, 'put' | 'remove' | 'keepOnly'>;

/** Copies one kind from the API server into a table. Failures are thrown: `Informer` decides what they mean. */
export class Mirror {
  private readonly namespaces: NamespaceFinder;

  constructor(
    private readonly cluster: WatchedCluster,
    private readonly watch: Pick<Watch<unknown>, 'kind' | 'only' | 'message'>,
    private readonly rows: Rows,
    private readonly signal: AbortSignal,
  ) {
    this.namespaces = new NamespaceFinder(cluster, signal);
  }

  /** Updates the rows in place, so that listing again needs no second copy. `undefined` if the kind is not served. */
  async list(): Promise<Listing | undefined> {
    const resource = await this.cluster.discovery.resolve(this.watch.kind);
    if (!resource) return undefined;
    const seen = new Set<string>();
    const listing = await this.listWidest(resource, seen);
    this.rows.keepOnly(seen);
    return listing;
  }

  /** Applies changes until a new list would show more: another version of the kind, or other namespaces. */
  async follow(listing: Listing, onAllOpen: () => void): Promise<void> {
    const { signal, abort } = linkedAbort(this.signal);
    const unopened = new Set(listing.cursors);
    const watches = listing.cursors.map((cursor) => {
      const follower: Follower = {
        onOpen: () => unopened.delete(cursor) && unopened.size === 0 && onAllOpen(),
        onEvent: (type, object) =>
          type === 'DELETED' ? this.rows.remove(keyOf(object.metadata)) : this.rows.put(object),
      };
      return follow(this.cluster, listing.resource, cursor, follower, signal);
    });
    try {
      await Promise.race([...watches, this.untilOutdated(listing, signal)]);
    } finally {
      abort();
    }
  }

  private async listWidest(resource: ApiResource, seen: Set<string>): Promise<Listing> {
    const pinned = this.watch.only?.namespace ?? pinnedNamespace(this.cluster, resource);
    try {
      return { resource, cursors: [await this.listScope(resource, pinned, seen)] };
    } catch (error) {
      if (!isKubeError(error, 403)) throw error;
      const cursors = resource.namespaced && !pinned ? await this.listEachNamespace(resource, seen) : [];
      const onlyIn = cursors.flatMap((cursor) => cursor.namespace ?? []).sort();
      if (cursors.length > 0) return { resource, cursors, onlyIn };
      const where = pinned ? ` in the namespace ${pinned}` : '';
      throw new KubeError(`No permission to list ${resourceName(resource)}${where}.`, error.details);
    }
  }

  private async listEachNamespace(resource: ApiResource, seen: Set<string>): Promise<Cursor[]> {
    const cursors: Cursor[] = [];
    await inBatches(await this.namespaces.find(resource), async (namespace) => {
      try {
        cursors.push(await this.listScope(resource, namespace, seen));
      } catch (error) {
        if (!isKubeError(error, 403)) throw error;
        this.namespaces.note(namespace, false);
      }
    });
    return cursors;
  }

  private async listScope(
    resource: ApiResource,
    namespace: string | undefined,
    seen: Set<string>,
  ): Promise<Cursor> {
    const { transport, tuning } = this.cluster;
    const scope = { namespace, labelSelector: this.watch.only?.labelSelector };
    const cursor = { ...scope, resourceVersion: '', heardAt: Date.now() };
    const options = { ...scope, pageSize: tuning.pageSize, message: this.watch.message, signal: this.signal };
    for await (const { objects, resourceVersion } of listPages(transport, resource, options)) {
      cursor.resourceVersion = resourceVersion;
      for (const object of objects) {
        seen.add(keyOf(object.metadata));
        this.rows.put(object);
      }
    }
    return cursor;
  }

  private async untilOutdated(listing: Listing, signal: AbortSignal): Promise<void> {
    do {
      await pause(this.cluster.tuning.recheckMs, signal);
      // An outage is for the watches to notice.
    } while (!signal.aborted && !(await this.isOutdated(listing).catch(() => false)));
  }

  private async isOutdated({ resource, onlyIn }: Listing): Promise<boolean> {
    if ((await this.cluster.discovery.resolve(this.watch.kind))?.version !== resource.version) return true;
    if (!onlyIn) return false;
    return (
      (await this.namespaces.mayList(resource)) ||
      !isDeepStrictEqual(onlyIn, await this.namespaces.find(resource))
    );
  }
}
