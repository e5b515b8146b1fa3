import { dequal as equal } from 'dequal';
import type { KubeObject } from '@/lib/kube/object';
import { groupBy, remembered } from '@/lib/base/collections';
import { isFields } from '@/lib/base/path';
import { errorMessage } from '@/server/kube/error';
import { SortedBlocks } from './sorted-blocks';
import type { Collection, Watch } from './store';

type Unreadable = Collection<unknown>['unreadable'][number];
type View<Item, Index extends string> = Omit<
  Collection<Item, Index>,
  'state' | 'onlyIn' | 'covers' | 'isCurrent'
>;

export function keyOf({ name, namespace = '' }: { name: string; namespace?: string }): string {
  return namespace ? `${namespace}/${name}` : name;
}

const namespaceIn = (key: string): string => key.slice(0, Math.max(key.indexOf('/'), 0));

/** A list has a workload's pods in a row, and most of what they hold is the same. One copy serves them all. */
function shareEqualFields(item: unknown, neighbour: unknown): void {
  if (!isFields(item) || !isFields(neighbour)) return;
  for (const name in item) if (equal(item[name], neighbour[name])) item[name] = neighbour[name];
}

/** Some of a table's items by key, and as a list that is made anew only after a change. */
class Bucket<Item> {
  readonly items = new Map<string, Item>();
  private listed?: Item[];

  set(key: string, item: Item | undefined): void {
    if (item === undefined) this.items.delete(key);
    else this.items.set(key, item);
    this.listed = undefined;
  }

  list(namespaces?: ReadonlySet<string>): Item[] {
    if (!namespaces) return (this.listed ??= [...this.items.values()]);
    const shown: Item[] = [];
    for (const [key, item] of this.items) if (namespaces.has(namespaceIn(key))) shown.push(item);
    return shown;
  }
}

/** The projections of one watch, with their indexes. */
export class Table<Item, Index extends string> {
  private readonly all = new Bucket<Item>();
  private readonly unreadable = new Map<string, Unreadable>();
  private readonly indexes: Map<
    string,
    { read: (item: Item) => string | undefined; buckets: Map<string, Bucket<Item>> }
  >;
  private readonly namespaceSizes = new Map<string, number>();
  /** By namespace. Few kinds are read in order, so these are kept only from the first such read. */
  private sorted?: Map<string, SortedBlocks<Item>>;
  private latest?: Item;

  constructor(
    private readonly watch: Watch<Item, Index>,
    private readonly onChange: (namespace: string) => void,
  ) {
    const readers = Object.entries<(item: Item) => string | undefined>(watch.indexes ?? {});
    this.indexes = new Map(readers.map(([name, read]) => [name, { read, buckets: new Map() }]));
  }

  get size(): number {
    return this.all.items.size;
  }

  put(object: KubeObject): void {
    const { name, namespace } = object.metadata;
    const key = keyOf(object.metadata);
    try {
      const item = this.watch.project(object);
      const old = this.all.items.get(key);
      shareEqualFields(item, old ?? this.latest);
      if (old !== undefined && equal(item, old)) return;
      this.latest = item;
      this.replace(key, item);
      this.unreadable.delete(key);
    } catch (error) {
      const note = { name, namespace, reason: errorMessage(error) };
      if (equal(note, this.unreadable.get(key))) return;
      this.replace(key, undefined);
      this.unreadable.set(key, note);
    }
    this.onChange(namespace ?? '');
  }

  remove(key: string): void {
    if (!this.all.items.has(key) && !this.unreadable.delete(key)) return;
    this.replace(key, undefined);
    this.onChange(namespaceIn(key));
  }

  /** Removes whatever a new list no longer has. */
  keepOnly(keys: ReadonlySet<string>): void {
    for (const known of [this.all.items, this.unreadable]) {
      for (const key of known.keys()) if (!keys.has(key)) this.remove(key);
    }
  }

  namespaces(): Iterable<string> {
    return this.namespaceSizes.keys();
  }

  view(namespaces?: ReadonlySet<string>): View<Item, Index> {
    const shows = (namespace = ''): boolean => namespaces?.has(namespace) ?? true;
    return {
      size: () =>
        namespaces
          ? [...namespaces].reduce((sum, name) => sum + (this.namespaceSizes.get(name) ?? 0), 0)
          : this.size,
      all: () => this.all.list(namespaces).slice(),
      inOrder: () => {
        const sorted = (this.sorted ??= this.sort());
        return [...sorted.keys()]
          .filter(shows)
          .sort()
          .flatMap((namespace) => sorted.get(namespace)?.list() ?? []);
      },
      get: (name, namespace) =>
        shows(namespace) ? this.all.items.get(keyOf({ name, namespace })) : undefined,
      by: (index, value) => this.indexes.get(index)?.buckets.get(value)?.list(namespaces) ?? [],
      unreadable: [...this.unreadable.values()].filter(({ namespace }) => shows(namespace)),
    };
  }

  private sort(): Map<string, SortedBlocks<Item>> {
    const byNamespace = [...groupBy(this.all.items, ([key]) => namespaceIn(key))];
    return new Map(byNamespace.map(([namespace, entries]) => [namespace, new SortedBlocks(entries)]));
  }

  private replace(key: string, item: Item | undefined): void {
    const old = this.all.items.get(key);
    // All are read first, so that one which throws leaves the table as it was.
    const moves = [...this.indexes.values()].map(({ read, buckets }) => ({
      buckets,
      from: old === undefined ? undefined : read(old),
      to: item === undefined ? undefined : read(item),
    }));
    for (const { buckets, from, to } of moves) {
      if (from !== undefined && from !== to) {
        buckets.get(from)?.set(key, undefined);
        if (buckets.get(from)?.items.size === 0) buckets.delete(from);
      }
      if (to === undefined) continue;
      if (!buckets.has(to)) buckets.set(to, new Bucket());
      buckets.get(to)?.set(key, item);
    }
    this.all.set(key, item);
    const namespace = namespaceIn(key);
    const size =
      (this.namespaceSizes.get(namespace) ?? 0) + Number(item !== undefined) - Number(old !== undefined);
    if (size > 0) this.namespaceSizes.set(namespace, size);
    else this.namespaceSizes.delete(namespace);
    if (size === 0) this.sorted?.delete(namespace);
    else if (this.sorted) remembered(this.sorted, namespace, () => new SortedBlocks<Item>([])).set(key, item);
  }
}
