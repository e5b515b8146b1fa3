/** The objects in the files and folders that the command line names. */
import { statSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { posix } from 'node:path';
import { describeFinding } from '@/lib/api/wording';
import { stringAt } from '@/lib/base/path';
import { parseLocalYamlFile } from '@/lib/base/yaml';
import { build, entriesOfPlainFolder, readKustomization } from '@/lib/features/git/build';
import type { Files } from '@/lib/features/git/documents';
import { GitObstacle, obstacle } from '@/lib/features/git/obstacle';
import { readManifests, type Manifest } from '@/lib/features/resources/manifests';
import { readInput } from './input';
import type { Terminal } from './terminal';

export interface FileManifest extends Manifest {
  file: string;
}

const MOST_ENTRIES = 10_000;
const PIPE = 'Pipe the output of kustomize build to -f - instead.';

const statOf = (path: string): ReturnType<typeof statSync> => statSync(path, { throwIfNoEntry: false });

function localFiles(terminal: Terminal, missing: string[]): Files {
  return {
    async read(path) {
      const stat = statOf(path);
      if (!stat && !/(^|\/)kustomization(\.ya?ml)?$/i.test(path)) missing.push(path);
      return stat?.isFile() ? (await readInput(path, terminal)).text : undefined;
    },
    async list(folder) {
      const paths: string[] = [];
      const folders = [folder];
      for (const parent of folders) {
        for (const entry of (await readdir(parent, { withFileTypes: true })).filter(
          ({ name }) => !name.startsWith('.'),
        ))
          (entry.isDirectory() ? folders : paths).push(posix.join(parent, entry.name));
        if (paths.length + folders.length > MOST_ENTRIES)
          throw new Error(`${folder} has more than ${MOST_ENTRIES} files. Name the folder of the clusters.`);
      }
      return paths;
    },
  };
}

/** What makes a document an instruction to Kustomize, which no cluster would take. */
function patchKindOf(value: unknown): string | undefined {
  if (stringAt(value, [0, 'op'])) return 'a JSON patch';
  if (stringAt(value, ['$patch'])) return 'a patch';
  return stringAt(value, ['apiVersion'])?.startsWith('kustomize.config.k8s.io/')
    ? 'a kustomization'
    : undefined;
}

/** In a folder, a file without any object is something else, such as the values of a chart. */
async function readFile(file: string, terminal: Terminal, isNamed: boolean): Promise<FileManifest[]> {
  const { name, text } = await readInput(file, terminal);
  const parsed = parseLocalYamlFile(text);
  const documents = 'documents' in parsed ? parsed.documents : undefined;
  for (const { value, lineOf } of documents ?? []) {
    const kind = patchKindOf(value);
    if (kind)
      throw new Error(
        `${name}, line ${lineOf([])}: This is ${kind}, and not a whole object. Name the folder of its kustomization.yaml.`,
      );
  }
  if (!isNamed && documents?.every(({ value }) => !stringAt(value, ['kind']))) return [];
  const read = readManifests(text);
  if ('problem' in read) throw new Error(`${name}, line ${read.problem.line}: ${read.problem.message}`);
  if (read.manifests.length === 0) throw new Error(`There is no object in ${name}.`);
  return read.manifests.map((manifest) => ({ ...manifest, file: name }));
}

async function readFolder(folder: string, terminal: Terminal): Promise<FileManifest[]> {
  const missing: string[] = [];
  const files = localFiles(terminal, missing);
  if (!(await readKustomization(files, folder))) {
    const entries = await entriesOfPlainFolder(files, folder, true);
    return (
      await Promise.all(
        entries.map((path) =>
          statOf(path)?.isFile() ? readFile(path, terminal, false) : readFolder(path, terminal),
        ),
      )
    ).flat();
  }
  const resources = await build(files, { name: folder, folder, recurses: true, overlay: {} });
  if (missing.length > 0)
    throw new Error(`A kustomization names ${missing[0]}, which is not a local file or folder. ${PIPE}`);
  return Promise.all(
    resources.map(async ({ object, document: { file, index }, doubt }) => {
      if (doubt) throw obstacle('git/transformed', object, doubt);
      const parsed = parseLocalYamlFile((await files.read(file)) ?? '');
      if ('problem' in parsed)
        throw new Error(`${file}, line ${parsed.problem.line}: ${parsed.problem.message}`);
      return { object, file, lineOf: parsed.documents[index]?.lineOf ?? (() => 1) };
    }),
  );
}

export async function readManifestFiles(paths: string[], terminal: Terminal): Promise<FileManifest[]> {
  const manifests: FileManifest[] = [];
  try {
    for (const path of paths)
      manifests.push(
        ...(await (path !== '-' && statOf(path)?.isDirectory()
          ? readFolder(posix.join(path, '.'), terminal)
          : readFile(path, terminal, true))),
      );
  } catch (error) {
    throw error instanceof GitObstacle ? new Error(`${describeFinding(error.finding)} ${PIPE}`) : error;
  }
  return manifests;
}
