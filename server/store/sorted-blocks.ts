import { ascending, bisectLeft, bisector } from 'd3-array';
import { chunk } from 'es-toolkit';

const BLOCK_SIZE = 128;

interface Block<Item> {
  keys: string[];
  items: Item[];
}

const byFirstKey = bisector(({ keys }: Block<unknown>) => keys[0]);

function inBlocks<Item>({ keys, items }: Block<Item>): Block<Item>[] {
  return chunk(keys, BLOCK_SIZE).map((own, index) => ({
    keys: own,
    items: items.slice(index * BLOCK_SIZE, (index + 1) * BLOCK_SIZE),
  }));
}

/** Items in the order of their keys. A change replaces one small block, so what is known of the others still holds. */
export class SortedBlocks<Item> {
  private readonly blocks: Block<Item>[];

  constructor(entries: [key: string, item: Item][]) {
    const sorted = entries.toSorted(([a], [b]) => ascending(a, b));
    this.blocks = inBlocks({ keys: sorted.map(([key]) => key), items: sorted.map(([, item]) => item) });
  }

  list(): Item[][] {
    return this.blocks.map(({ items }) => items);
  }

  set(key: string, item: Item | undefined): void {
    const position = Math.max(byFirstKey.right(this.blocks, key) - 1, 0);
    const { keys = [], items = [] } = this.blocks[position] ?? {};
    const index = bisectLeft(keys, key);
    const removed = Number(keys[index] === key);
    const added = item === undefined ? { keys: [], items: [] } : { keys: [key], items: [item] };
    // Only the items have been handed out, so the keys can change in place.
    keys.splice(index, removed, ...added.keys);
    const block = { keys, items: items.toSpliced(index, removed, ...added.items) };
    const isInShape = block.keys.length > 0 && block.keys.length < 2 * BLOCK_SIZE;
    this.blocks.splice(position, 1, ...(isInShape ? [block] : inBlocks(block)));
  }
}
