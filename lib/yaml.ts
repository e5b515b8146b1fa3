import {
  Document,
  isMap,
  isNode,
  isScalar,
  isSeq,
  LineCounter,
  parseDocument,
  visit,
  type Scalar,
} from 'yaml';
import type { Path } from '@/lib/kube/path';

export interface YamlProblem {
  line: number;
  message: string;
}

/** Above what etcd stores for one object. */
const MAX_CHARACTERS = 2 * 1024 * 1024;
const MAX_DEPTH = 100;
const MAX_ALIASES = 100;

const PLAIN_WORDS: Record<string, string> = {
  MULTIPLE_DOCS: 'A second document starts here. Edit one at a time.',
  DUPLICATE_KEY: 'This key is there twice. Remove one.',
  TAB_AS_INDENT: 'Indent with spaces, not tabs.',
};

function read(text: string): { document: Document; lineAt: (offset?: number) => number } {
  const lineCounter = new LineCounter();
  const document = parseDocument(text.replace(/^\uFEFF/, '').replace(/\r\n?/g, '\n'), {
    lineCounter,
    schema: 'core',
    merge: true,
    stringKeys: true,
    resolveKnownTags: false,
    prettyErrors: false,
  });
  return { document, lineAt: (offset = 0) => Math.max(lineCounter.linePos(offset).line, 1) };
}

/** Numbers that would not reach the cluster as they were written. */
function numberProblem({ value, source = '' }: Scalar): string | undefined {
  if (typeof value !== 'number') return undefined;
  if (/^[+-]?0\d+$/.test(source))
    return `${source} is octal to kubectl and decimal elsewhere. Drop the zero, start with 0o for octal, or quote it as text.`;
  const exact = /^[+-]?\d+$/.test(source) ? Number.isSafeInteger(value) : Number.isFinite(value);
  return exact ? undefined : `${source} cannot be stored as a number. Quote it if it is text.`;
}

function isTooDeep(value: unknown, depth = 0): boolean {
  if (typeof value !== 'object' || value === null) return false;
  return depth >= MAX_DEPTH || Object.values(value).some((child) => isTooDeep(child, depth + 1));
}

function firstProblem(document: Document): { offset?: number; message: string } | undefined {
  const [error] = [...document.errors, ...document.warnings];
  if (error) return { offset: error.pos[0], message: PLAIN_WORDS[error.code] ?? error.message };
  let problem: { offset?: number; message: string } | undefined;
  visit(document, {
    Scalar(_, scalar) {
      const message = numberProblem(scalar);
      if (message) problem ??= { offset: scalar.range?.[0], message };
    },
    Alias(_, alias) {
      if (alias.resolve(document)) return;
      problem ??= {
        offset: alias.range?.[0],
        message: `No anchor &${alias.source} comes before this alias. Quote text that starts with *.`,
      };
    },
  });
  return problem;
}

/** One document that a user wrote, as JSON data. Text without content gives `undefined`. */
export function parseYaml(text: string): { value: unknown } | { problem: YamlProblem } {
  const refuse = (message: string, line = 1): { problem: YamlProblem } => ({ problem: { line, message } });
  if (text.length > MAX_CHARACTERS) return refuse('Longer than 2 MiB, which is more than a cluster stores.');
  try {
    const { document, lineAt } = read(text);
    const problem = firstProblem(document);
    if (problem) return refuse(problem.message, lineAt(problem.offset));
    const value: unknown = document.contents ? document.toJS({ maxAliasCount: MAX_ALIASES }) : undefined;
    return isTooDeep(value) ? refuse(`Nested more than ${MAX_DEPTH} levels deep.`) : { value };
  } catch (error) {
    return refuse(error instanceof Error ? error.message : String(error));
  }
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

/** The line of the field at `path`, or of its nearest parent that is there. */
export function lineOfPath(text: string, path: Path): number {
  const { document, lineAt } = read(text);
  let node: unknown = document.contents;
  let offset: number | undefined;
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
  return lineAt(offset);
}
