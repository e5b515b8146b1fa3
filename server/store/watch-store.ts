import type { Caller } from '@/server/auth/caller';
import { linkedAbort, waitAtMost } from '@/server/kube/waiting';
import { Informer } from './informer';
import type { Source } from './source';
import type { Collection, Store, Watch } from './store';

interface Running {
  informer: Pick<Informer<unknown, string>, 'collection' | 'settled' | 'startedAt'>;
  lastReadAt: number;
}

const DEFAULT_PATIENCE_MS = 2_000;

export class WatchStore implements Store {
  private readonly running = new Map<string, Running>();
  private signalPending = false;

  constructor(
    private readonly source: Source,
    private readonly closed: AbortSignal,
    private readonly onChange: () => void,
  ) {}

  get idle(): boolean {
    return this.running.size === 0;
  }

  /** The holder of the launch token, the only caller there is, may see all that the console may. */
  async read<Item, Index extends string = never>(
    _caller: Caller,
    watch: Watch<Item, Index>,
    { patienceMs = DEFAULT_PATIENCE_MS }: { patienceMs?: number } = {},
  ): Promise<Collection<Item, Index>> {
    const running = this.running.get(watch.id) ?? this.start(watch);
    const { informer } = running;
    running.lastReadAt = Date.now();
    // Patience counts from the start of the watch, so a cluster that never answers delays only the first reads.
    await waitAtMost(informer.startedAt + patienceMs - Date.now(), informer.settled);
    return informer.collection() as Collection<Item, Index>;
  }

  private start<Item, Index extends string>(watch: Watch<Item, Index>): Running {
    const { signal, abort } = linkedAbort(this.closed);
    const informer = new Informer(this.source, watch, () => this.signalChange(), signal);
    const running = { informer, lastReadAt: Date.now() };
    this.running.set(watch.id, running);
    const { idleMs } = this.source.tuning;
    const timer = setInterval(() => {
      if (Date.now() - running.lastReadAt < idleMs && !signal.aborted) return;
      clearInterval(timer);
      abort();
      this.running.delete(watch.id);
    }, idleMs / 4).unref();
    return running;
  }

  /** One call for all the changes that arrived together. */
  private signalChange(): void {
    if (this.signalPending) return;
    this.signalPending = true;
    setImmediate(() => {
      this.signalPending = false;
      this.onChange();
    });
  }
}
