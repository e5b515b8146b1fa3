import {
  Document,
  isAlias,
  isMap,
  isNode,
  isScalar,
  isSeq,
  Lexer,
  visit,
  type Node,
  type Scalar,
  type YAMLMap,
} from 'yaml';
import type { Path } from './path';
import { readYamlDocument, readYamlStream, type LineAt } from './yaml-dialects';

export interface YamlProblem {
  line: number;
  message: string;
}

/** Just under what an API server takes in one request. */
const MAX_BYTES = 3_000_000;
/** About 60,000 lines of keys and values. Each token takes some hundred bytes while it is parsed. */
const MAX_TOKENS = 300_000;
const MAX_DEPTH = 100;
const MAX_ALIASES = 100;

/** What is left of bytes that are neither Unicode nor Latin-1, such as the curly quotes of Windows-1252. */
export const UNDECODED = /[\u0080-\u009F\uFFFD]/;

const TOO_MANY = 'This has too many values for one object. Shorten its longest lists.';
export const TOO_LARGE = 'Larger than 3 MB, which is more than a cluster takes.';
const TOO_DEEP = `Nested more than ${MAX_DEPTH} levels deep.`;
const PLAIN_WORDS: Record<string, string> = {
  MULTIPLE_DOCS: 'A second document starts here. Edit one at a time.',
  TAB_AS_INDENT: 'Indent with spaces, not tabs.',
  MULTILINE_IMPLICIT_KEY:
    'This is not "key: value". Remove the line, or put a colon and a plain space after its key.',
  RESOURCE_EXHAUSTION: TOO_DEEP,
  BLOCK_AS_IMPLICIT_KEY: 'Check the indentation here and on the next line, and quote text that holds ": ".',
};

type Parsed = { value: unknown } | { problem: YamlProblem };
type Fault = { offset?: number; message: string };
type ScalarRule = (scalar: Scalar) => string | undefined;

const normalised = (text: string): string => text.replace(/^\uFEFF/gm, '').replace(/\r\n?/g, '\n');
export const isTooLarge = (text: string): boolean => new TextEncoder().encode(text).length > MAX_BYTES;

/** Found before anything is built from the text. */
function sizeProblem(text: string): YamlProblem | undefined {
  if (isTooLarge(text)) return { line: 1, message: TOO_LARGE };
  let tokens = 0;
  for (const token of new Lexer().lex(text))
    if (token.trim() && ++tokens > MAX_TOKENS) return { line: 1, message: TOO_MANY };
  return undefined;
}

/** The same for a file of any number of objects. Each has a kind, so the count starts again there. */
export function objectSizeProblem(text: string): YamlProblem | undefined {
  let [tokens, line, firstLine] = [0, 1, 1];
  for (const token of new Lexer().lex(text)) {
    line += token.split('\n').length - 1;
    if (/^["']?kind["']?$/.test(token)) [tokens, firstLine] = [0, line];
    else if (token.trim() && ++tokens > MAX_TOKENS) return { line: firstLine, message: TOO_MANY };
  }
  return undefined;
}

/** Numbers that would not reach the cluster as they were written. */
function numberProblem({ value, source = '' }: Scalar): string | undefined {
  if (typeof value !== 'number') return undefined;
  if (/^[+-]?0\d+$/.test(source))
    return `${source} is octal to kubectl and decimal elsewhere. Drop the zero, start with 0o for octal, or quote it as text.`;
  const exact = /^[+-]?\d+$/.test(source) ? Number.isSafeInteger(value) : Number.isFinite(value);
  return exact ? undefined : `${source} cannot be stored as a number. Quote it if it is text.`;
}

export function isTooDeep(value: unknown, depth = 0): boolean {
  if (typeof value !== 'object' || value === null) return false;
  return depth >= MAX_DEPTH || Object.values(value).some((child) => isTooDeep(child, depth + 1));
}

function repeatedKey({ items }: YAMLMap): Node | undefined {
  const seen = new Set<unknown>();
  return items
    .flatMap(({ key }) => (isScalar(key) ? key : []))
    .find(({ value }) => seen.size === seen.add(value).size);
}

function firstFault(document: Document, scalarRule: ScalarRule): Fault | undefined {
  const [error] = [...document.errors, ...document.warnings];
  if (error) return { offset: error.pos[0], message: PLAIN_WORDS[error.code] ?? error.message };
  const anchors = new Set<string | undefined>();
  let aliases = 0;
  let fault: Fault | undefined;
  const report = (node: Node | undefined, message: string | undefined | false): void => {
    if (node && message) fault ??= { offset: node.range?.[0], message };
  };
  visit(document, {
    Node(key, node, ancestors) {
      // A map and its pair each count as an ancestor.
      report(node, ancestors.length > 2 * MAX_DEPTH && TOO_DEEP);
      if (isMap(node)) report(repeatedKey(node), 'This key is there twice. Remove one.');
      if (isScalar(node) && key !== 'key') report(node, scalarRule(node));
      if (isAlias(node)) {
        const hint = 'No anchor comes before this alias. Quote text that starts with *.';
        report(node, !anchors.has(node.source) && hint);
        report(node, ++aliases > MAX_ALIASES && `More than ${MAX_ALIASES} aliases. Write the values out.`);
      } else anchors.add(node.anchor);
      return fault && visit.BREAK;
    },
  });
  return fault;
}

function toData(document: Document, lineAt: LineAt, scalarRule: ScalarRule): Parsed {
  const refuse = ({ message, offset = document.contents?.range?.[0] }: Fault): Parsed => ({
    problem: { line: lineAt(offset), message },
  });
  const fault = firstFault(document, scalarRule);
  if (fault) return refuse(fault);
  try {
    const value: unknown = document.contents ? document.toJS({ maxAliasCount: MAX_ALIASES }) : undefined;
    return isTooDeep(value) ? refuse({ message: TOO_DEEP }) : { value };
  } catch (error) {
    if (error instanceof ReferenceError)
      return refuse({ message: 'Its aliases multiply too often. Write the values out.' });
    return refuse({ message: error instanceof Error ? error.message : String(error) });
  }
}

/** One document that a user wrote, as JSON data. Text without content gives `undefined`. */
export function parseYaml(text: string): Parsed {
  const problem = sizeProblem(text);
  if (problem) return { problem };
  const { document, lineAt } = readYamlDocument(normalised(text), 'typed');
  return toData(document, lineAt, numberProblem);
}

/** Gives an unquoted value the meaning that it has to kubectl, which reads YAML 1.1. */
function readAsKubectl(scalar: Scalar): string | undefined {
  const { source = '', type, tag } = scalar;
  if (UNDECODED.test(source)) return 'This line is not valid UTF-8. Save the file as UTF-8.';
  if (type !== 'PLAIN' || tag) return undefined;
  if (/^(y|Y|yes|Yes|YES|on|On|ON)$/.test(source)) scalar.value = true;
  else if (/^(n|N|no|No|NO|off|Off|OFF)$/.test(source)) scalar.value = false;
  else if (/^[+-]?0[0-7]+$/.test(source)) scalar.value = Number.parseInt(source, 8);
  else if (/^[+-]?[1-9]\d*(_\d+)+$/.test(source)) scalar.value = Number(source.replaceAll('_', ''));
  const exact = typeof scalar.value !== 'number' || Math.abs(scalar.value) <= Number.MAX_SAFE_INTEGER;
  return exact ? undefined : 'This cannot be stored as a number. Quote it if it is text.';
}

export interface YamlDocument {
  value: unknown;
  lineOf(path: Path): number;
}

/** kubectl takes JSON objects that follow each other with no separator. The lines keep their numbers. */
export function withJsonSeparated(text: string): string {
  return /^\s*\{\s*"/.test(text) ? text.replace(/(\}\s*\n)\{/g, '$1--- {') : text;
}

type ParsedFile = { documents: YamlDocument[] } | { problem: YamlProblem };

/** Every document of a file that stands inside an object, as kubectl would read it. */
export function parseYamlFile(file: string): ParsedFile {
  const problem = sizeProblem(file);
  return problem ? { problem } : parseStream(file);
}

/** The same for a file on the user's own computer, which may hold any number of objects. */
export function parseLocalYamlFile(file: string): ParsedFile {
  const problem = objectSizeProblem(file);
  return problem ? { problem } : parseStream(file);
}

function parseStream(file: string): ParsedFile {
  const { documents: stream, lineAt } = readYamlStream(withJsonSeparated(normalised(file)), 'typed');
  const documents: YamlDocument[] = [];
  for (const document of stream) {
    const lineOf = (path: Path): number => lineAt(offsetOf(document, path));
    const parsed = toData(document, lineAt, readAsKubectl);
    if ('problem' in parsed) return parsed;
    documents.push({ value: parsed.value, lineOf });
  }
  return { documents };
}

/** kubectl reads YAML 1.1, so text that is something else there (`on`, `no`, `1:30`) is quoted. */
export function formatYaml(value: unknown): string {
  if (value === undefined) return '';
  const document = new Document(value, { compat: 'yaml-1.1', aliasDuplicateObjects: false });
  visit(document, {
    Scalar(_, scalar) {
      // Unquoted, it would be read as a merge.
      if (scalar.value === '<<') scalar.type = 'QUOTE_DOUBLE';
    },
  });
  return document.toString({ lineWidth: 0 });
}

function offsetOf({ contents }: Document, path: Path): number | undefined {
  let node: unknown = contents;
  let offset = contents?.range?.[0];
  for (const key of path) {
    const pair = isMap(node)
      ? node.items.find((item) => isScalar(item.key) && item.key.value === key)
      : undefined;
    const item = isSeq(node) && typeof key === 'number' ? node.items[key] : undefined;
    const start = pair?.key ?? item;
    if (!isNode(start)) break;
    offset = start.range?.[0];
    node = pair ? pair.value : item;
  }
  return offset;
}

/** For any path, the line of that field, or of its nearest parent that is there. It reads the text once. */
export function linesIn(text: string): (path: Path) => number {
  const { document, lineAt } = readYamlDocument(normalised(text), 'typed');
  return (path) => lineAt(offsetOf(document, path));
}

export const lineOfPath = (text: string, path: Path): number => linesIn(text)(path);
