/** Searching, sorting and paging, the same for every list route. */
import { z } from 'zod';
import { firstInOrder } from '@/lib/base/collections';
import type { DataState } from './data-state';
import { cleanInput, compareNames } from '@/lib/base/text';

/** A `DataState` as answers carry it. */
export interface Freshness {
  state: DataState['status'];
  reason?: string;
  since?: string | null;
  listed?: number;
}

export function freshnessOf({ status, ...details }: DataState): Freshness {
  return { state: status, ...details };
}

export interface Listing<Item> extends Freshness {
  items: Item[];
  /** How many match, on all pages; null when that is not known. */
  total: number | null;
}

const wholeNumber = z.coerce
  .number('Give a whole number.')
  .int('Give a whole number.')
  .min(0, 'Give 0 or more.');

export const listQuerySchema = z.object({
  q: z.string().optional(),
  /** A field's name, with "-" before it for descending order. */
  sort: z.string().optional(),
  offset: wholeNumber.default(0),
  limit: wholeNumber.max(5000, 'Ask for 5000 or fewer, and page with offset.').default(500),
});

export type ListQuery = z.infer<typeof listQuerySchema>;

type SortValue = string | number | boolean | null | undefined;

type Order<Item> = (a: Item, b: Item) => number;

export interface ListShape<Item> {
  /** The texts that `q` looks in. A long list can answer for itself whether the needle, in lower case, is there. */
  search: (item: Item, needle: string) => (string | null | undefined)[] | boolean;
  /** The fields that `sort` may name. */
  sorts: Record<string, (item: Item) => SortValue>;
  /** Without `sort`, and among equals. By default items stay as they are given. */
  order?: Order<Item>;
}

/** A request that cannot be answered as it was put. The message names the parameter and the cure. */
export class RequestError extends Error {
  override readonly name = 'RequestError';

  constructor(
    message: string,
    readonly status: 400 | 403 | 404 | 502 = 400,
  ) {
    super(message);
  }
}

function compare(a: SortValue, b: SortValue): number {
  if (a === b) return 0;
  if (typeof a === 'string' && typeof b === 'string') return compareNames(a, b);
  return (
    Number(a !== null && a !== undefined) - Number(b !== null && b !== undefined) ||
    Number(a) - Number(b) ||
    0
  );
}

function orderFor<Item>(
  sort: string | undefined,
  { sorts, order }: ListShape<Item>,
): Order<Item> | undefined {
  if (!sort) return order;
  const name = sort.replace(/^-/, '');
  const valueOf = Object.hasOwn(sorts, name) ? sorts[name] : undefined;
  if (!valueOf)
    throw new RequestError(`sort: "${name}" is unknown. Use one of ${Object.keys(sorts).join(', ')}.`);
  const direction = sort.startsWith('-') ? -1 : 1;
  return (a, b) => direction * compare(valueOf(a), valueOf(b)) || (order?.(a, b) ?? 0);
}

export const needleOf = ({ q = '' }: Pick<ListQuery, 'q'>): string => cleanInput(q).toLowerCase();

/** One page of `items`. `undefined` means unknown. */
export function toListing<Item>(
  items: Item[] | undefined,
  state: DataState,
  { q, sort, offset, limit }: ListQuery,
  shape: ListShape<Item>,
): Listing<Item> {
  const needle = needleOf({ q });
  const found = (item: Item): boolean => {
    const texts = shape.search(item, needle);
    return typeof texts === 'boolean' ? texts : texts.some((text) => text?.toLowerCase().includes(needle));
  };
  const matching = needle ? (items ?? []).filter(found) : (items ?? []);
  const order = orderFor(sort, shape);
  const ordered = order ? firstInOrder(matching, offset + limit, order) : matching;
  return {
    items: ordered.slice(offset, offset + limit),
    total: items ? matching.length : null,
    ...freshnessOf(state),
  };
}
