import type { DataState } from '@/lib/kube/data-state';
import type { GroupKind, KubeObject } from '@/lib/kube/object';
import type { Caller } from '@/server/auth/caller';

/** What to watch, and the small projection to keep of each object. */
export interface Watch<Item, Index extends string = never> {
  /** Watches with the same ID share one list and one connection. */
  id: string;
  kind: GroupKind;
  project: (object: KubeObject) => Item;
  indexes?: Record<Index, (item: Item) => string | undefined>;
}

/** The part of a watched kind that one caller may see. */
export interface Collection<Item, Index extends string = never> {
  state: DataState;
  all(): Item[];
  get(name: string, namespace?: string): Item | undefined;
  by(index: Index, key: string): Item[];
  /** Objects whose projection threw. Each costs one row, never the page. */
  unreadable: { name: string; namespace?: string; reason: string }[];
}

/** The watch cache of one cluster. A watch starts on first use and stops when idle. */
export interface Store {
  /**
   * Waits up to `patienceMs` (default 2,000) for a first list, then answers with what there is. Never rejects:
   * trouble is in the collection's state.
   */
  read<Item, Index extends string = never>(
    caller: Caller,
    watch: Watch<Item, Index>,
    options?: { patienceMs?: number },
  ): Promise<Collection<Item, Index>>;
}
