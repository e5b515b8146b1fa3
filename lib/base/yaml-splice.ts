/** Changes some values of a YAML document in its text, so that every other byte stays. */
import { dequal as equal } from 'dequal';
import { diffArrays } from 'diff';
import {
  isCollection,
  isMap,
  isNode,
  isPair,
  isScalar,
  isSeq,
  type Pair,
  type Scalar,
  type YAMLMap,
  type YAMLSeq,
} from 'yaml';
import { isFields, type Fields } from './path';
import { formatYaml } from './yaml';

export interface Splice {
  from: number;
  to: number;
  text: string;
}

const startOf = (node: unknown): number => (isNode(node) && node.range?.[0]) || 0;
const lineStart = (source: string, offset: number): number => source.lastIndexOf('\n', offset - 1) + 1;

/** Before the line's `\r\n` or `\n`. */
function lineEnd(source: string, offset: number): number {
  const end = source.indexOf('\n', offset);
  if (end < 0) return source.length;
  return source[end - 1] === '\r' ? end - 1 : end;
}

const endOfLineBefore = (source: string, offset: number): number =>
  lineEnd(source, lineStart(source, offset) - 1);

function lastLeafOf(node: unknown): unknown {
  if (isPair(node)) return lastLeafOf(node.value ?? node.key);
  return isCollection(node) && !node.flow ? lastLeafOf(node.items.at(-1)) : node;
}

/** Before any comment or blank line, which the range of a block includes. */
function endOf(source: string, node: unknown): number {
  const leaf = lastLeafOf(node);
  let end = (isNode(leaf) && leaf.range?.[1]) || 0;
  while (/\s/.test(source.charAt(end - 1))) end--;
  return end;
}

/** The file's own line end, and the indentation that leads to the column of `offset`. */
function newLineAt(source: string, offset: number): string {
  const lead = source.slice(lineStart(source, offset), offset).replace('\uFEFF', '');
  return (
    (source[lineEnd(source, offset)] === '\r' || source[lineStart(source, offset) - 2] === '\r'
      ? '\r\n'
      : '\n') + ' '.repeat(lead.length)
  );
}

const blockText = (value: unknown, newLine: string): string =>
  formatYaml(value).replace(/\n$/, '').replaceAll('\n', newLine);

function entryText(source: string, map: YAMLMap, key: string, value: unknown): string {
  if (map.flow) return `${JSON.stringify(key)}: ${JSON.stringify(value)}`;
  return blockText({ [key]: value }, newLineAt(source, startOf(map.items[0]?.key)));
}

/** A new entry goes last, unless a block of text there owns the blank lines that follow it. */
function insertion(source: string, map: YAMLMap, entry: string): Splice {
  const [first, last] = [startOf(map.items[0]?.key), lastLeafOf(map)];
  if (map.flow) return { from: first, to: first, text: `${entry}, ` };
  const newLine = newLineAt(source, first);
  if (isScalar(last) && /^[|>]\d?\+/.test(source.slice(startOf(last), startOf(last) + 3)))
    return { from: first, to: first, text: entry + newLine };
  const from = lineEnd(source, endOf(source, map));
  return { from, to: from, text: newLine + entry };
}

/** The first entry may share its line with a dash, so the next one moves up to its place. */
function removal(source: string, map: YAMLMap, index: number, isLeading: boolean): Splice {
  const [earlier, pair, later] = [map.items[index - 1], map.items[index], map.items[index + 1]];
  const end = endOf(source, pair);
  if (isLeading) {
    const [from, next] = [map.flow ? end : lineEnd(source, end), startOf(later?.key)];
    const comment = map.flow ? -1 : source.slice(from, next).indexOf('#');
    return { from: startOf(pair?.key), to: comment < 0 ? next : from + comment, text: '' };
  }
  if (map.flow) return { from: endOf(source, earlier), to: end, text: '' };
  return { from: endOfLineBefore(source, startOf(pair?.key)), to: lineEnd(source, end), text: '' };
}

/** A comment at the end moves to the first line, where it cannot become part of a block of text. */
function rewrite(source: string, map: YAMLMap, pair: Pair, entry: string): Splice {
  const [from, end] = [startOf(pair.key), endOf(source, pair)];
  if (map.flow || !entry.includes('\n')) return { from, to: end, text: entry };
  const to = lineEnd(source, end);
  return { from, to, text: entry.replace(/(?=\r?\n)/, () => source.slice(end, to)) };
}

function mapSplices(source: string, map: YAMLMap, before: Fields, after: Fields): Splice[] {
  const keyOf = ({ key }: Pair): string => (isScalar(key) ? String(key.value) : '');
  const isRemoved = (pair: Pair): boolean => keyOf(pair) in before && after[keyOf(pair)] === undefined;
  return Object.keys({ ...before, ...after }).flatMap((key) => {
    if (equal(before[key], after[key])) return [];
    const index = map.items.findIndex((item) => keyOf(item) === key);
    const pair = map.items[index];
    const entry = entryText(source, map, key, after[key] ?? null);
    if (!pair) return insertion(source, map, entry);
    if (after[key] === undefined)
      return removal(source, map, index, map.items.slice(0, index).every(isRemoved));
    return (
      splicesFor(source, pair.value, before[key], after[key], map.flow) ?? rewrite(source, map, pair, entry)
    );
  });
}

/** Items come and go by whole lines. */
function listSplices(source: string, { items }: YAMLSeq, before: unknown[], after: unknown[]): Splice[] {
  const dashOf = (index: number): number => source.lastIndexOf('-', startOf(items[index]) - 1);
  const endOfItem = (index: number): number =>
    index < 0 ? endOfLineBefore(source, dashOf(0)) : lineEnd(source, endOf(source, items[index]));
  const newLine = newLineAt(source, dashOf(0));
  const parts = diffArrays(before, after, { comparator: equal });
  const splices: Splice[] = [];
  let index = 0;
  for (const [place, { added, removed, value }] of parts.entries()) {
    const successors = removed && parts[place + 1]?.added ? (parts[place + 1]?.value ?? []) : [];
    const from = endOfItem(index - 1);
    if (added && value.length > 0)
      splices.push({ from, to: from, text: newLine + blockText(value, newLine) });
    for (const item of added ? [] : value) {
      const edits = successors.length > 0 ? splicesFor(source, items[index], item, successors[0]) : undefined;
      if (edits) successors.shift();
      if (removed)
        splices.push(
          ...(edits ?? [{ from: endOfLineBefore(source, dashOf(index)), to: endOfItem(index), text: '' }]),
        );
      index++;
    }
  }
  return splices;
}

/** In the quotes that the old value had. */
function scalarSplices(node: Scalar, value: unknown, inFlow: boolean): Splice[] | undefined {
  const [from = 0, to = 0] = node.range ?? [];
  if (from === to || node.type?.startsWith('BLOCK') || typeof value === 'object') return undefined;
  if (typeof value !== 'string') return [{ from, to, text: String(value) }];
  if (node.type === 'QUOTE_SINGLE' && !/\p{Cc}/u.test(value))
    return [{ from, to, text: `'${value.replaceAll("'", "''")}'` }];
  if (node.type !== 'PLAIN' || (inFlow && /[^\w./-]/.test(value)))
    return [{ from, to, text: JSON.stringify(value) }];
  const text = formatYaml(value).trimEnd();
  return text.includes('\n') ? undefined : [{ from, to, text }];
}

/** What turns `node`, which reads as `before`, into `after`. `undefined` when it has to be written anew. */
export function splicesFor(
  source: string,
  node: unknown,
  before: unknown,
  after: unknown,
  inFlow = false,
): Splice[] | undefined {
  if (equal(before, after)) return [];
  if (isScalar(node)) return scalarSplices(node, after, inFlow);
  if (isMap(node) && isFields(before) && isFields(after))
    return Object.keys(before).some((key) => after[key] !== undefined)
      ? mapSplices(source, node, before, after)
      : undefined;
  if (!isSeq(node) || !Array.isArray(before) || !Array.isArray(after) || after.length === 0) return undefined;
  if (!node.flow) return listSplices(source, node, before, after);
  const byItem = node.items.map((item, index) => splicesFor(source, item, before[index], after[index], true));
  if (before.length === after.length && byItem.every((splices) => splices !== undefined))
    return byItem.flat();
  return [{ from: startOf(node), to: endOf(source, node), text: JSON.stringify(after) }];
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
