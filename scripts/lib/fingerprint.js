import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { root } from './process.js';

function filesIn(source) {
  const stats = statSync(path.join(root, source), { throwIfNoEntry: false });
  if (!stats?.isDirectory()) return stats && !source.endsWith('.test.ts') ? [source] : [];
  return readdirSync(path.join(root, source)).flatMap((name) => filesIn(`${source}/${name}`));
}

/** By content, because a checkout or a copy changes every file's time. */
function fingerprint(sources, basePath) {
  const hash = createHash('sha256').update(basePath);
  for (const file of sources.flatMap(filesIn).sort()) {
    hash.update(`\0${file}\0`).update(readFileSync(path.join(root, file)));
  }
  return hash.digest('hex');
}

/**
 * Calls `make`, unless its outputs are there and come from these very sources.
 * @param {{ name: string, sources: string[], outputs: string[] }} target
 * @param {{ folder: string, basePath: string }} build
 * @param {() => Promise<void>} make
 */
export async function whenOutdated({ name, sources, outputs }, { folder, basePath }, make) {
  const stamp = path.join(root, folder, `${name}.sha256`);
  const current = fingerprint(sources, basePath);
  const isComplete = [stamp, ...outputs.map((output) => path.join(root, folder, output))].every((file) =>
    existsSync(file),
  );
  if (isComplete && readFileSync(stamp, 'utf8') === current) return;
  rmSync(stamp, { force: true });
  await make();
  writeFileSync(stamp, current);
}
