// Edits a repository that is held in memory.
import { WorkingCopy } from '@/lib/features/git/documents';
import { FolderEditor } from '@/lib/features/git/folder-editor';
import { readSharing } from '@/lib/features/git/sharing';
import type { Source } from '@/lib/features/git/source';

export async function editorOn(
  texts: Record<string, string>,
  source: Partial<Source> = {},
  otherFolders: string[] = [],
) {
  const committed = {
    read: async (path: string) => texts[path],
    list: async (folder: string) =>
      Object.keys(texts).filter((path) => folder === '.' || path.startsWith(`${folder}/`)),
  };
  const files = new WorkingCopy(committed);
  const defaults = {
    name: 'Kustomization flux-system/prod',
    url: '',
    folder: 'prod',
    recurses: true,
    overlay: {},
    substitutes: false,
    prunes: true,
    isSuspended: false,
  };
  const editor = new FolderEditor(
    { ...defaults, ...source },
    { files, isShared: await readSharing(committed, otherFolders), schemaOf: async () => undefined },
  );
  return {
    editor,
    files,
    edited: () => Object.fromEntries(files.edits.map(({ path, after }) => [path, after])),
  };
}
