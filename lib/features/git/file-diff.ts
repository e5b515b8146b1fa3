import { posix } from 'pathe';
import { structuredPatch } from 'diff';
import { KUSTOMIZATION_FILES } from './build';
import type { FileEdit } from './documents';

const CONTEXT = 3;

/** Whoever proposes may not be allowed to read a file's other documents, so the context ends where the edited one does. */
function withinDocument(lines: string[]): string[] {
  const isEdit = (line: string): boolean => !line.startsWith(' ');
  const parts: string[][] = [[]];
  for (const line of lines) {
    if (/^ (---|\.\.\.)/.test(line)) parts.push([]);
    else parts.at(-1)?.push(line);
  }
  // Where a whole document goes, the lines around it are those of its neighbours.
  const losesDocument = lines.some((line) => line.startsWith('----'));
  return parts
    .filter((part) => part.some(isEdit))
    .flatMap((part) => (losesDocument ? part.filter(isEdit) : part));
}

export function diffOf({ path, before = '', after = '' }: FileEdit): string {
  // A kustomization can hold the literals of a Secret.
  const context = KUSTOMIZATION_FILES.includes(posix.basename(path)) ? 0 : CONTEXT;
  const { hunks } = structuredPatch('', '', before, after, '', '', { context, stripTrailingCr: true });
  return hunks
    .map(({ lines }) => withinDocument(lines.filter((line) => !line.startsWith('\\'))).join('\n'))
    .join('\n  …\n');
}
