/** A stream of rendered manifests, in which only the workloads are rewritten. */
import { dequal as equal } from 'dequal';
import { LineCounter, parseAllDocuments, parseDocument, type Document, type Tags } from 'yaml';
import type { KubeObject } from '@/lib/kube/object';
import { fieldsAt, isFields, listAt, stringAt } from '@/lib/kube/path';
import { formatYaml } from '@/lib/yaml';
import { spliced, splicesFor } from './splice';
import { isWorkload, podSpecPath } from './workload';

/** As kubectl and Helm read YAML: `0644` is octal, a date is text, and a repeated key is no error. */
const AS_KUBECTL = {
  version: '1.1',
  uniqueKeys: false,
  stringKeys: true,
  prettyErrors: false,
  logLevel: 'error',
  customTags: (tags: Tags): Tags =>
    tags.filter(
      (tag) => typeof tag === 'string' || (tag.format !== 'TIME' && !tag.tag.endsWith(':timestamp')),
    ),
} as const;

export type Rewrite = (workload: KubeObject) => Promise<KubeObject>;

function isPlaceable(value: unknown): value is KubeObject {
  const identified = [['apiVersion'], ['kind'], ['metadata', 'name']].every((path) => stringAt(value, path));
  return identified && isWorkload(value as KubeObject) && !!fieldsAt(value, podSpecPath(value as KubeObject));
}

async function rewritten(value: unknown, rewrite: Rewrite): Promise<unknown> {
  if (isPlaceable(value)) return rewrite(value);
  if (!isFields(value) || !stringAt(value, ['kind'])?.endsWith('List') || !Array.isArray(value.items))
    return value;
  return {
    ...value,
    items: await Promise.all(listAt(value, ['items']).map((item) => rewritten(item, rewrite))),
  };
}

function readsAs(text: string, value: unknown): boolean {
  try {
    const document = parseDocument(text, AS_KUBECTL);
    return document.errors.length === 0 && equal(document.toJS(), value);
  } catch {
    // An alias has lost its anchor.
    return false;
  }
}

async function rewriteDocument(
  source: string,
  from: number,
  document: Document.Parsed,
  rewrite: Rewrite,
): Promise<string> {
  const { contents, range } = document;
  const before: unknown = document.toJS();
  const after = await rewritten(before, rewrite);
  if (!contents || equal(before, after)) return source.slice(from, range[2]);
  const minimal = spliced(source, from, range[2], splicesFor(source, contents, before, after) ?? []);
  if (readsAs(minimal, after)) return minimal;
  // An anchor shares the changed part with others, so this one document is written anew.
  const text =
    contents.range[0] > 0 && source[contents.range[0] - 1] !== '\n'
      ? JSON.stringify(after)
      : formatYaml(after);
  return spliced(source, from, range[2], [{ from: contents.range[0], to: contents.range[1], text }]);
}

/** Throws on text that is not YAML, since what cannot be read might be a workload. */
export async function rewriteManifests(source: string, rewrite: Rewrite): Promise<string> {
  const lineCounter = new LineCounter();
  const documents = parseAllDocuments(source, { ...AS_KUBECTL, lineCounter });
  const [error] = documents.flatMap(({ errors }) => errors);
  if (error)
    throw new Error(`Line ${lineCounter.linePos(error.pos[0]).line} is not valid YAML: ${error.message}.`);
  let [text, cursor] = ['', 0];
  for (const document of documents) {
    text += await rewriteDocument(source, cursor, document, rewrite);
    cursor = document.range[2];
  }
  return text + source.slice(cursor);
}
