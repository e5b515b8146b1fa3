/** The one place that sets up the YAML library. Each dialect says how one kind of text is read. */
import { LineCounter, parseAllDocuments, parseDocument, type Document, type Tags } from 'yaml';

// The library's own search for repeated keys takes quadratic time, and its pretty errors quote the text.
const COMMON = { merge: true, uniqueKeys: false, prettyErrors: false, logLevel: 'error' } as const;

const DIALECTS = {
  /** What a person writes into Nodedeck. `yaml.ts` goes on to refuse what would be ambiguous. */
  typed: { ...COMMON, schema: 'core', stringKeys: true, resolveKnownTags: false },
  /** Every value is text, so `1.10` and `true` are read as they are written. */
  text: { ...COMMON, schema: 'failsafe', customTags: ['null' as const] },
  /** What a program has written, such as a kubeconfig or the output of the AWS CLI. */
  generated: COMMON,
  /** As kubectl and Helm read it: `0644` is octal, and a date is text. */
  kubectl: {
    ...COMMON,
    version: '1.1',
    stringKeys: true,
    customTags: (tags: Tags): Tags =>
      tags.filter(
        (tag) => typeof tag === 'string' || (tag.format !== 'TIME' && !tag.tag.endsWith(':timestamp')),
      ),
  },
} as const;

type Dialect = keyof typeof DIALECTS;
type Options = Parameters<typeof parseDocument>[1];

/** The line, from 1, of an offset in the text. */
export type LineAt = (offset?: number) => number;

function setUp(dialect: Dialect): { options: Options; lineAt: LineAt } {
  const lineCounter = new LineCounter();
  return {
    options: { ...DIALECTS[dialect], lineCounter } as Options,
    lineAt: (offset = 0) => Math.max(lineCounter.linePos(offset).line, 1),
  };
}

/** A second document is among the first one's errors. */
export function readYamlDocument(
  text: string,
  dialect: Dialect,
): { document: Document.Parsed; lineAt: LineAt } {
  const { options, lineAt } = setUp(dialect);
  return { document: parseDocument(text, options), lineAt };
}

export function readYamlStream(
  text: string,
  dialect: Dialect,
): { documents: Document.Parsed[]; lineAt: LineAt } {
  const { options, lineAt } = setUp(dialect);
  return { documents: [...parseAllDocuments(text, options)], lineAt };
}
