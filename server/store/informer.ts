import { isDeepStrictEqual } from 'node:util';
import { hasData, type DataState } from '@/lib/kube/data-state';
import { errorMessage, isKubeError } from '@/server/kube/error';
import { resourceName } from '@/server/kube/paths';
import { pause } from '@/server/kube/waiting';
import { Mirror, type Listing } from './mirror';
import type { WatchedCluster } from './watched-cluster';
import { absentState, emptyCollection, partialState, type Watch, type WholeCollection } from './store';
import { Table } from './table';

const FIRST_RETRY_MS = 100;
const LONGEST_RETRY_AFTER_MS = 60_000;

/** Keeps one kind's table current through any trouble, and knows how far it can be trusted. */
export class Informer<Item, Index extends string> {
  readonly startedAt = Date.now();
  /** Resolves when the state is no longer `loading`. */
  readonly settled: Promise<void>;
  private settle = (): void => undefined;
  private state: DataState = { status: 'loading' };
  private readonly table: Table<Item, Index>;
  private readonly mirror: Mirror;
  /** The list that the table's rows come from. */
  private listing?: Listing;
  private latest?: WholeCollection<Item, Index>;
  private resumable = false;
  private outOfReach = false;
  private failures = 0;
  private revision = 0;
  private outageSeenAt = 0;

  constructor(
    private readonly cluster: WatchedCluster,
    private readonly watch: Watch<Item, Index>,
    private readonly onChange: (namespace?: string) => void,
    private readonly signal: AbortSignal,
  ) {
    this.settled = new Promise((resolve) => (this.settle = resolve));
    this.table = new Table(watch, (namespace) => {
      this.revision++;
      if (hasData(this.state)) onChange(namespace);
      else if (this.state.status === 'loading' && this.table.size % cluster.tuning.pageSize === 0) onChange();
    });
    this.mirror = new Mirror(cluster, watch, this.table, signal);
    void this.run();
  }

  get isLoading(): boolean {
    return this.state.status === 'loading';
  }

  collection(): WholeCollection<Item, Index> {
    if (!this.latest?.isCurrent()) this.latest = this.makeCollection();
    return this.latest;
  }

  /** Half of a first list would be counted as if it were all, so it stays hidden. */
  private makeCollection(): WholeCollection<Item, Index> {
    const { state, table, revision } = this;
    const isCurrent = (): boolean => this.revision === revision && !this.signal.aborted;
    const shown = state.status === 'loading' && table.size > 0 ? { ...state, listed: table.size } : state;
    const within = (namespaces?: ReadonlySet<string>): WholeCollection<Item, Index> => ({
      ...(hasData(state) ? { state, ...table.view(namespaces) } : emptyCollection<Item, Index>(shown)),
      covers: (namespace) =>
        hasData(state) &&
        (this.listing?.onlyIn?.includes(namespace) ?? true) &&
        (namespaces?.has(namespace) ?? true),
      onlyIn: namespaces,
      isCurrent,
      namespaces: () => table.namespaces(),
      within,
    });
    return within();
  }

  /** For metrics. The lag is how long ago the API server last showed that nothing was missing. */
  get figures(): { kind: string; objects: number; lagSeconds: number } {
    const heardAt = Math.min(...(this.listing?.cursors.map((cursor) => cursor.heardAt) ?? [Date.now()]));
    return {
      kind: this.watch.kind.kind,
      objects: this.table.size,
      lagSeconds: (Date.now() - heardAt) / 1000,
    };
  }

  private async run(): Promise<void> {
    while (!this.signal.aborted) {
      const delayMs = await this.listAndWatch().catch((error: unknown) => this.recover(error));
      await pause(delayMs, this.signal);
    }
    this.settle();
  }

  /** Returns how long to wait before the next round. */
  private async listAndWatch(): Promise<number> {
    // A list may take long, so one that is lost in an outage would delay the recovery by as much.
    if (this.outOfReach) await this.cluster.transport.ping(this.signal);
    this.outOfReach = false;
    const listing = this.resumable ? this.listing : await this.mirror.list();
    this.resumable = false;
    if (!listing) return this.conclude('absent', absentState(this.watch.kind).reason);
    this.listing = listing;
    // After an outage it takes a working watch to be live again, or the state would flicker with every list.
    if (this.state.status !== 'stale' || !hasData(this.state)) this.publish(healthyState(listing));
    return this.follow(listing);
  }

  private async follow(listing: Listing): Promise<number> {
    const { retryMs, recheckMs } = this.cluster.tuning;
    let openedAt: number | undefined;
    try {
      await this.mirror.follow(listing, () => {
        openedAt = Date.now();
        this.publish(healthyState(listing));
      });
      return 0;
    } catch (error) {
      if (openedAt && Date.now() - openedAt > retryMs) this.failures = 0;
      // Listing again would only add to the load of a server that throttles.
      this.resumable = isKubeError(error, 429);
      if (!isKubeError(error, 403)) throw error;
      // A right was taken away, and a new list shows what is left.
      if (openedAt) return 0;
      this.publishStale(`No permission to watch ${resourceName(listing.resource)}, so changes show late.`);
      return recheckMs;
    }
  }

  private async recover(error: unknown): Promise<number> {
    if (this.signal.aborted) return 0;
    if (isKubeError(error, 403)) return this.conclude('forbidden', error.message);
    const backoffMs = Math.min(FIRST_RETRY_MS * 2 ** this.failures++, this.cluster.tuning.retryMs);
    // The jitter keeps all watches from returning to a restarted server at once.
    const delayMs = backoffMs * (0.5 + Math.random() / 2);
    if (isKubeError(error, 404))
      await this.cluster.discovery.resolveAfresh(this.watch.kind).catch(() => undefined);
    // Expired history and a kind that has moved are routine, unless they keep happening.
    const routine = isKubeError(error, 410) || isKubeError(error, 404);
    if (routine && this.failures <= 3) return delayMs;
    this.outOfReach = isKubeError(error) && error.details.code === undefined;
    if (!routine) this.outageSeenAt = Date.now();
    this.publishStale(errorMessage(error));
    const askedMs = (isKubeError(error) ? (error.details.retryAfterSeconds ?? 0) : 0) * 1000;
    return Math.max(delayMs, Math.min(askedMs, LONGEST_RETRY_AFTER_MS));
  }

  private conclude(status: 'absent' | 'forbidden', reason: string): number {
    const { retryMs, recheckMs } = this.cluster.tuning;
    // An API server that has just started knows neither its CRDs nor its RBAC rules for a moment.
    if (hasData(this.state) && Date.now() - this.outageSeenAt < 2 * retryMs) return retryMs / 5;
    this.listing = undefined;
    this.failures = 0;
    this.publish({ status, reason });
    this.table.keepOnly(new Set());
    return status === 'absent' ? retryMs : recheckMs;
  }

  private publishStale(reason: string): void {
    const heardAt = this.listing?.cursors.map((cursor) => cursor.heardAt);
    const since = heardAt ? new Date(Math.min(...heardAt)).toISOString() : null;
    this.publish({ status: 'stale', since, reason });
  }

  private publish(state: DataState): void {
    if (this.signal.aborted || isDeepStrictEqual(state, this.state)) return;
    this.state = state;
    this.revision++;
    this.settle();
    this.onChange();
  }
}

function healthyState({ resource, onlyIn }: Listing): DataState {
  return onlyIn ? partialState(resource, onlyIn) : { status: 'live' };
}
