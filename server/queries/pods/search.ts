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
