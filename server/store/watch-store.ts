import type { GroupKind } from '@/lib/kube/object';
import { linkedAbort, waitAtMost } from '@/server/kube/waiting';
import { Informer } from './informer';
import type { WatchedCluster } from './watched-cluster';
import type { Patience, Watch, WholeCollection } from './store';

type Figures = Informer<unknown, string>['figures'];

interface Running {
  informer: Pick<Informer<unknown, string>, 'collection' | 'isLoading' | 'settled' | 'startedAt' | 'figures'>;
  lastReadAt: number;
}

const DEFAULT_PATIENCE_MS = 2_000;

/** The watches of one cluster, with all that the console may see. Callers go through `AuthorisedStore`. */
export class WatchStore {
  private readonly running = new Map<string, Running>();

  constructor(
    private readonly cluster: WatchedCluster,
    private readonly closed: AbortSignal,
    private readonly onChange: (kind: GroupKind, namespace?: string) => void,
  ) {}

  get idle(): boolean {
    return this.running.size === 0;
  }

  get figures(): Figures[] {
    return [...this.running.values()].map(({ informer }) => informer.figures);
  }

  async read<Item, Index extends string = never>(
    watch: Watch<Item, Index>,
    { patienceMs = DEFAULT_PATIENCE_MS }: Patience = {},
  ): Promise<WholeCollection<Item, Index>> {
    const running = this.running.get(watch.id) ?? this.start(watch);
    const { informer } = running;
    running.lastReadAt = Date.now();
    // Patience counts from the start of the watch, so a cluster that never answers delays only the first reads.
    if (informer.isLoading) await waitAtMost(informer.startedAt + patienceMs - Date.now(), informer.settled);
    return informer.collection() as WholeCollection<Item, Index>;
  }

  private start<Item, Index extends string>(watch: Watch<Item, Index>): Running {
    const { signal, abort } = linkedAbort(this.closed);
    const informer = new Informer(
      this.cluster,
      watch,
      (namespace) => this.onChange(watch.kind, namespace),
      signal,
    );
    const running = { informer, lastReadAt: Date.now() };
    this.running.set(watch.id, running);
    const { idleMs } = this.cluster.tuning;
    const timer = setInterval(() => {
      if (Date.now() - running.lastReadAt < idleMs && !signal.aborted) return;
      clearInterval(timer);
      abort();
      this.running.delete(watch.id);
    }, idleMs / 4).unref();
    return running;
  }
}
