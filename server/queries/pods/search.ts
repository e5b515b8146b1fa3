/** Searches all pods of a cluster without reading each of them. */
import { oncePer } from '@/lib/base/collections';
import type { Pod } from '@/lib/kube/pod';

const SEPARATOR = /[-/]/;

/** The parts of all names in a block, each once. Replicas share most of theirs, so the text is short. */
const wordsIn = oncePer((block: Pod[]) => {
  const texts = block.flatMap(({ name, namespace, node = '', status, owner }) => [
    name,
    namespace,
    node,
    status,
    owner?.name ?? '',
  ]);
  return [...new Set([...new Set(texts)].join('-').toLowerCase().split(SEPARATOR))].join(' ');
});

/** Leaves out the blocks in which no pod can match, in its own fields or in its controller's name. */
export function blocksWith(needle: string, blocks: Pod[][]): Pod[][] {
  const parts = needle.split(SEPARATOR);
  return blocks.filter((block) => parts.every((part) => wordsIn(block).includes(part)));
}

/** A block is sorted by name, so a search for the start of a name need not read the pods between two that have it. */
export function matchingIn(block: Pod[], needle: string, matches: (pod: Pod) => boolean): Pod[] {
  return [block[0], block.at(-1)].every((pod) => pod?.name.startsWith(needle))
    ? block
    : block.filter(matches);
}

/** The blocks that hold the first `amount` pods. */
export function blocksUpTo(amount: number, blocks: Pod[][]): Pod[][] {
  let held = 0;
  const last = blocks.findIndex(({ length }) => (held += length) >= amount);
  return last < 0 ? blocks : blocks.slice(0, last + 1);
}
