import type { DataState } from '@/lib/kube/data-state';
import type { ApiResource, GroupKind, KubeObject } from '@/lib/kube/object';
import type { Caller } from '@/server/kube/caller';
import { resourceName } from '@/server/kube/paths';
import type { Message } from '@/server/kube/protobuf';

/** What to watch, and the small projection to keep of each object. */
export interface Watch<Item, Index extends string = never> {
  /** Watches with the same ID share one list and one connection. */
  id: string;
  kind: GroupKind;
  /** Narrows it to the objects of one namespace that have some labels. */
  only?: { namespace: string; labelSelector: string };
  /** All that `project` reads. With it, the kind is listed as protobuf. */
  message?: Message;
  project: (object: KubeObject) => Item;
  indexes?: Record<Index, (item: Item) => string | undefined>;
}

/** The part of a watched kind that one caller may see. */
export interface Collection<Item, Index extends string = never> {
  state: DataState;
  /** The namespaces to which the caller's rights have cut it down. */
  onlyIn?: ReadonlySet<string>;
  /** Whether the objects of this namespace are known, so that one which is missing does not exist. */
  covers(namespace: string): boolean;
  size(): number;
  all(): Item[];
  /** By namespace and name, as kubectl lists them, in small blocks. Each is the same array for as long as its items are. */
  inOrder(): Item[][];
  get(name: string, namespace?: string): Item | undefined;
  /** The same array for as long as its items are, so that it can key a cache. Never sort it in place. */
  by(index: Index, key: string): Item[];
  /** Objects whose projection threw. Each costs one row, never the page. */
  unreadable: { name: string; namespace?: string; reason: string }[];
  /** False once anything in it has changed. */
  isCurrent(): boolean;
}

/** A whole watched kind, from which a caller's part is cut. */
export interface WholeCollection<Item, Index extends string> extends Collection<Item, Index> {
  namespaces(): Iterable<string>;
  within(namespaces: ReadonlySet<string>): Omit<Collection<Item, Index>, 'state'>;
}

export interface Patience {
  patienceMs?: number;
}

export function emptyCollection<Item, Index extends string>(state: DataState): Collection<Item, Index> {
  return {
    state,
    covers: () => false,
    size: () => 0,
    all: () => [],
    inOrder: () => [],
    get: () => undefined,
    by: () => [],
    unreadable: [],
    isCurrent: () => false,
  };
}

const NAMESPACES_NAMED = 5;

export function partialState(resource: ApiResource, namespaces: string[]): DataState {
  const where =
    namespaces.length > NAMESPACES_NAMED ? `${namespaces.length} namespaces` : namespaces.join(', ');
  return {
    status: 'partial',
    reason: `No permission to list ${resourceName(resource)} in all namespaces. Showing those in ${where}.`,
  };
}

export function absentState({ kind, group }: GroupKind): DataState & { status: 'absent' } {
  return { status: 'absent', reason: `The cluster does not serve ${kind}${group && ` of ${group}`}.` };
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
    patience?: Patience,
  ): Promise<Collection<Item, Index>>;
}
