/** The YAML documents of a repository's files, and edits to them that leave every other byte. */
import { isScalar, type Document } from 'yaml';
import type { Path } from '@/lib/base/path';
import { UNDECODED } from '@/lib/base/yaml';
import { readYamlStream } from '@/lib/base/yaml-dialects';
import { spliced, splicesFor } from '@/lib/base/yaml-splice';
import { obstacle } from './obstacle';

export interface Files {
  /** Nothing for a folder, or a path that does not exist. */
  read(path: string): Promise<string | undefined>;
  /** The paths of all files below a folder. */
  list(folder: string): Promise<string[]>;
}

export interface FileDocument {
  file: string;
  /** For a patch that stands inside a kustomization: the path of its text there. */
  within?: Path;
  index: number;
  value: unknown;
}

const parse = (text: string): Document.Parsed[] => readYamlStream(text, 'kubectl').documents;

export function documentsIn(file: string, text: string, within?: Path): FileDocument[] {
  const { documents, lineAt } = readYamlStream(text, 'kubectl');
  const undecoded = text.search(UNDECODED);
  const offset = undecoded < 0 ? documents.flatMap(({ errors }) => errors)[0]?.pos[0] : undecoded;
  if (offset !== undefined) throw obstacle('git/unreadable', undefined, { file, line: lineAt(offset) });
  return documents
    .map((document, index): FileDocument => ({ file, within, index, value: document.toJS() }))
    .filter(({ value }) => value);
}

/** The text of the file, with the document changed to `value`. The caller checks the result. */
export function withDocument(text: string, document: FileDocument, value: unknown): string {
  const { file, within, index } = document;
  if (within) {
    // Indented YAML reads the same, so the patch can be edited where it stands.
    const node = parse(text)[0]?.getIn(within, true);
    if (!isScalar(node) || node.type !== 'BLOCK_LITERAL' || !node.range)
      throw obstacle('git/uncertain', undefined, { file });
    const [from, to] = [text.indexOf('\n', node.range[0]) + 1, node.range[1]];
    return (
      text.slice(0, from) +
      withDocument(text.slice(from, to), { ...document, within: undefined }, value) +
      text.slice(to)
    );
  }
  const parsed = parse(text)[index];
  const splices = splicesFor(text, parsed?.contents, parsed?.toJS(), value);
  if (!splices) throw obstacle('git/uncertain', undefined, { file });
  return spliced(text, 0, text.length, splices);
}

/** From the document's `---`, if it has one, to the next. */
function rangeOf(text: string, index: number): [number, number] {
  const documents = parse(text);
  return [index === 0 ? 0 : (documents[index]?.range[0] ?? 0), documents[index + 1]?.range[0] ?? text.length];
}

/** Without the comments above it, which speak of the file or of this one object. */
export function textOf(text: string, { index }: FileDocument): string {
  return text.slice(parse(text)[index]?.contents?.range[0], rangeOf(text, index)[1]);
}

export function withoutDocument(text: string, { index }: FileDocument): string {
  const [from, to] = rangeOf(text, index);
  return text.slice(0, from) + text.slice(to);
}

export interface FileEdit {
  path: string;
  /** A missing side is a new file or a deleted one. */
  before?: string;
  after?: string;
}

/** Files with edits that are not committed yet. */
export class WorkingCopy implements Files {
  private readonly changed = new Map<string, FileEdit>();

  constructor(private readonly committed: Files) {}

  get edits(): FileEdit[] {
    return [...this.changed.values()].filter(({ before, after }) => before !== after);
  }

  read(path: string): Promise<string | undefined> {
    return this.changed.has(path)
      ? Promise.resolve(this.changed.get(path)?.after)
      : this.committed.read(path);
  }

  async list(folder: string): Promise<string[]> {
    const added = this.edits.flatMap(({ path, after }) =>
      after && (folder === '.' || path.startsWith(`${folder}/`)) ? path : [],
    );
    return [
      ...(await this.committed.list(folder)).filter((path) => !this.edits.some((edit) => edit.path === path)),
      ...added,
    ];
  }

  /** `undefined` deletes the file. */
  async write(path: string, after: string | undefined): Promise<void> {
    this.changed.set(path, { path, before: await this.committed.read(path), after });
  }

  async change(document: FileDocument, value: unknown): Promise<void> {
    await this.write(document.file, withDocument((await this.read(document.file)) ?? '', document, value));
  }
}
