import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import path from 'node:path';
import { onPath, run } from './process.js';

const prefix = path.join(process.env.XDG_CACHE_HOME || path.join(homedir(), '.cache'), 'nodedeck', 'helm');

export const findHelm = () => onPath('helm') ?? path.join(prefix, 'bin', 'helm');

export async function ensureHelm() {
  if (existsSync(findHelm())) return;
  const conda = ['micromamba', 'mamba', 'conda'].map(onPath).find(Boolean);
  if (!conda)
    throw new Error(
      'Rendering the chart needs Helm. Put it on PATH, or install micromamba so that it can be fetched.',
    );
  await run(conda, [
    'create',
    '-y',
    '-q',
    '-p',
    prefix,
    '--override-channels',
    '-c',
    'conda-forge',
    'kubernetes-helm',
  ]);
}
