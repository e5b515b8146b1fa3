import { isDeepStrictEqual } from 'node:util';
import type { DataState } from '@/lib/kube/data-state';
import type { KubeObject } from '@/lib/kube/object';
import { errorMessage } from '@/server/kube/error';
import type { Collection, Watch } from './store';

type Unreadable = Collection<unknown>['unreadable'][number];

export function keyOf({ name, namespace = '' }: { name: string; namespace?: string }): string {
  return `${namespace}/${name}`;
}

/** The projections of one watch, with their indexes. */
export class Table<Item, Index extends string> {
  private readonly items = new Map<string, Item>();
  private readonly unreadable = new Map<string, Unreadable>();
  /** For each index, the keys of the items that have each value. */
  private readonly indexes = new Map<string, Map<string, Set<string>>>();

  constructor(
    private readonly watch: Watch<Item, Index>,
    private readonly onChange: () => void,
  ) {}

  put(object: KubeObject): void {
    const { name, namespace } = object.metadata;
    const key = keyOf(object.metadata);
    try {
      const item = this.watch.project(object);
      if (this.items.has(key) && isDeepStrictEqual(item, this.items.get(key))) return;
      const entries = this.indexEntries(item);
      this.unindex(key);
      for (const [index, value] of entries)
        index.set(value, (index.get(value) ?? new Set<string>()).add(key));
      this.items.set(key, item);
      this.unreadable.delete(key);
    } catch (error) {
      const note = { name, namespace, reason: errorMessage(error) };
      if (isDeepStrictEqual(note, this.unreadable.get(key))) return;
      this.remove(key);
      this.unreadable.set(key, note);
    }
    this.onChange();
  }

  remove(key: string): void {
    this.unindex(key);
    if (this.items.delete(key) || this.unreadable.delete(key)) this.onChange();
  }

  /** Removes whatever a new list no longer has. */
  keepOnly(keys: ReadonlySet<string>): void {
    for (const known of [this.items, this.unreadable]) {
      for (const key of known.keys()) if (!keys.has(key)) this.remove(key);
    }
  }

  view(state: DataState): Collection<Item, Index> {
    return {
      state,
      all: () => [...this.items.values()],
      get: (name, namespace) => this.items.get(keyOf({ name, namespace })),
      by: (index, value) =>
        Array.from(this.indexes.get(index)?.get(value) ?? [], (key) => this.items.get(key) as Item),
      unreadable: [...this.unreadable.values()],
    };
  }

  private unindex(key: string): void {
    if (!this.items.has(key)) return;
    for (const [index, value] of this.indexEntries(this.items.get(key) as Item)) {
      index.get(value)?.delete(key);
      if (index.get(value)?.size === 0) index.delete(value);
    }
  }

  private indexEntries(item: Item): [index: Map<string, Set<string>>, value: string][] {
    const readers = Object.entries<(item: Item) => string | undefined>(this.watch.indexes ?? {});
    return readers.flatMap(([name, read]) => {
      const value = read(item);
      const index = this.indexes.get(name) ?? new Map<string, Set<string>>();
      this.indexes.set(name, index);
      return value === undefined ? [] : [[index, value]];
    });
  }
}
