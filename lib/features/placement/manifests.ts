/** A stream of rendered manifests, in which only the workloads are rewritten. */
import { dequal as equal } from 'dequal';
import type { Document } from 'yaml';
import type { KubeObject } from '@/lib/kube/object';
import { fieldsAt, isFields, listAt, stringAt } from '@/lib/base/path';
import { formatYaml, isTooDeep, objectSizeProblem, UNDECODED, withJsonSeparated } from '@/lib/base/yaml';
import { readYamlDocument, readYamlStream } from '@/lib/base/yaml-dialects';
import { spliced, splicesFor } from '@/lib/base/yaml-splice';
import { isWorkload, podSpecPath } from './workload';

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
    const { document } = readYamlDocument(text, 'kubectl');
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
export async function rewriteManifests(given: string, rewrite: Rewrite): Promise<string> {
  const tooLarge = objectSizeProblem(given);
  if (tooLarge) throw new Error(`Line ${tooLarge.line}: ${tooLarge.message}`);
  const separated = withJsonSeparated(given);
  // A stream that begins with a brace would be JSON to kubectl, separators and all.
  const source = separated === given ? given : separated.replace('{', '--- {');
  const { documents, lineAt } = readYamlStream(source, 'kubectl');
  const undecoded = source.search(UNDECODED);
  if (undecoded >= 0)
    throw new Error(`Line ${lineAt(undecoded)} is not valid UTF-8. Save the file as UTF-8.`);
  const [error] = documents.flatMap(({ errors }) => errors);
  if (error) throw new Error(`Line ${lineAt(error.pos[0])} is not valid YAML: ${error.message}.`);
  const endless = documents.find((document) => isTooDeep(document.toJS()));
  if (endless)
    throw new Error(
      `The document at line ${lineAt(endless.range[0])} is nested too deeply, or has an alias inside its own anchor.`,
    );
  let [text, cursor] = ['', 0];
  for (const document of documents) {
    text += await rewriteDocument(source, cursor, document, rewrite);
    cursor = document.range[2];
  }
  return text + source.slice(cursor);
}
