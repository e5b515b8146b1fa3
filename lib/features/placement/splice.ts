/** Changes some values of a YAML document in its text, so that every other byte stays. */
import { dequal as equal } from 'dequal';
import { isCollection, isMap, isNode, isPair, isScalar, isSeq, type Pair, type YAMLMap } from 'yaml';
import { isFields, type Fields } from '@/lib/base/path';
import { formatYaml } from '@/lib/base/yaml';

export interface Splice {
  from: number;
  to: number;
  text: string;
}

const startOf = (node: unknown): number => (isNode(node) && node.range?.[0]) || 0;
const lineStart = (source: string, offset: number): number => source.lastIndexOf('\n', offset - 1) + 1;

/** Before any comment or blank line, which the range of a block includes. */
function endOf(source: string, node: unknown): number {
  if (isPair(node)) return endOf(source, node.value ?? node.key);
  if (isCollection(node) && !node.flow) return endOf(source, node.items.at(-1));
  let end = (isNode(node) && node.range?.[1]) || 0;
  while (/\s/.test(source.charAt(end - 1))) end--;
  return end;
}

function entryText(source: string, map: YAMLMap, key: string, value: unknown): string {
  if (map.flow) return `${JSON.stringify(key)}: ${JSON.stringify(value)}`;
  return formatYaml({ [key]: value })
    .trimEnd()
    .replaceAll('\n', newLine(source, map));
}

function newLine(source: string, map: YAMLMap): string {
  const start = startOf(map.items[0]?.key);
  const line = lineStart(source, start);
  return (source[line - 2] === '\r' ? '\r\n' : '\n') + ' '.repeat(start - line);
}

/** A new entry goes first, where no block of text can swallow it, but above the first entry's comments. */
function insertion(source: string, map: YAMLMap, entry: string): Splice {
  let from = startOf(map.items[0]?.key);
  if (map.flow) return { from, to: from, text: `${entry}, ` };
  const separator = newLine(source, map);
  const lead = `${separator.replace(/^\r?\n/, '')}#`;
  while (source.startsWith(lead, lineStart(source, lineStart(source, from) - 1))) {
    from = lineStart(source, lineStart(source, from) - 1) + lead.length - 1;
  }
  return { from, to: from, text: entry + separator };
}

function removal(source: string, map: YAMLMap, pair: Pair): Splice {
  const index = map.items.indexOf(pair);
  const [earlier, later] = [map.items[index - 1], map.items[index + 1]];
  if (!earlier) {
    const [end, next] = [endOf(source, pair), startOf(later?.key)];
    const comment = map.flow ? -1 : source.slice(end, next).indexOf('#');
    return { from: startOf(pair.key), to: comment < 0 ? next : end + comment, text: '' };
  }
  const from = map.flow ? endOf(source, earlier) : lineStart(source, startOf(pair.key)) - 1;
  return { from: source[from - 1] === '\r' ? from - 1 : from, to: endOf(source, pair), text: '' };
}

function mapSplices(source: string, map: YAMLMap, before: Fields, after: Fields): Splice[] {
  return Object.keys({ ...before, ...after }).flatMap((key) => {
    if (equal(before[key], after[key])) return [];
    const pair = map.items.find((item) => isScalar(item.key) && item.key.value === key);
    if (!pair) return insertion(source, map, entryText(source, map, key, after[key] ?? null));
    if (after[key] === undefined) return removal(source, map, pair);
    const whole = {
      from: startOf(pair.key),
      to: endOf(source, pair),
      text: entryText(source, map, key, after[key]),
    };
    return splicesFor(source, pair.value, before[key], after[key]) ?? whole;
  });
}

/** What turns `node`, which reads as `before`, into `after`. `undefined` when it has to be written anew. */
export function splicesFor(
  source: string,
  node: unknown,
  before: unknown,
  after: unknown,
): Splice[] | undefined {
  if (equal(before, after)) return [];
  if (isMap(node) && isFields(before) && isFields(after)) {
    return Object.keys(before).some((key) => key in after)
      ? mapSplices(source, node, before, after)
      : undefined;
  }
  if (!isSeq(node) || !Array.isArray(before) || !Array.isArray(after) || before.length !== after.length)
    return undefined;
  const byItem = node.items.map((item, index) => splicesFor(source, item, before[index], after[index]));
  return byItem.every((splices) => splices !== undefined) ? byItem.flat() : undefined;
}

/** The text between two offsets, with the splices made. */
export function spliced(source: string, from: number, to: number, splices: Splice[]): string {
  let [text, cursor] = ['', from];
  for (const splice of splices.toSorted((a, b) => a.from - b.from || a.to - b.to)) {
    text += source.slice(cursor, splice.from) + splice.text;
    cursor = splice.to;
  }
  return text + source.slice(cursor, to);
}
