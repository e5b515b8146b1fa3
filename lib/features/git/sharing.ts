/** Whether a file reaches more than one cluster. */
import { posix } from 'pathe';
import { groupBy } from '@/lib/base/collections';
import { KUSTOMIZATION_FILES, pathsIn, readKustomization } from './build';
import type { Files } from './documents';
import { GitObstacle, obstacle } from './obstacle';

const MOST_KUSTOMIZATIONS = 1_000;
const REFERENCES = [
  'resources',
  'bases',
  'components',
  'patches',
  'patchesStrategicMerge',
  'patchesJson6902',
];

export type IsShared = (trail: string[]) => boolean;

/** `otherFolders` are those that other Kustomizations and Applications build from the same repository. */
export async function readSharing(files: Files, otherFolders: string[]): Promise<IsShared> {
  const folders = (await files.list('.'))
    .filter((path) => KUSTOMIZATION_FILES.includes(posix.basename(path)))
    .map((path) => posix.dirname(path));
  if (folders.length > MOST_KUSTOMIZATIONS) throw obstacle('git/too-large', undefined, {});
  const references = await Promise.all(
    folders.map(async (from) => {
      // One that cannot be read builds nothing, for any cluster.
      const document = await readKustomization(files, from).catch((error: unknown) => {
        if (!(error instanceof GitObstacle)) throw error;
      });
      return pathsIn(document?.value, from, ...REFERENCES).map((to) => ({ from, to }));
    }),
  );
  const byTarget = groupBy(references.flat(), ({ to }) => to);
  return (trail) => {
    // A folder above that only gathers all clusters is no second user.
    const gathers = (from: string, to: string): boolean =>
      to === trail[0] && (from === '.' || to.startsWith(`${from}/`));
    return trail.some(
      (to) =>
        otherFolders.includes(to) ||
        byTarget.get(to)?.some(({ from }) => !trail.includes(from) && !gathers(from, to)),
    );
  };
}
