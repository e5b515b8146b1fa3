import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { npm, root } from './process.js';

function packagesIn(lockFile) {
  const file = path.join(root, lockFile);
  return existsSync(file) ? JSON.parse(readFileSync(file, 'utf8')).packages : {};
}

function isInstalled() {
  // npm writes this record last, so an interrupted install has none.
  const installed = packagesIn('node_modules/.package-lock.json');
  return Object.entries(packagesIn('package-lock.json')).every(
    ([folder, { version, optional }]) => folder === '' || optional || installed[folder]?.version === version,
  );
}

export async function ensurePackages() {
  if (isInstalled()) return;
  console.log('Installing packages…');
  await npm(['install', '--include=dev', '--no-save', '--ignore-scripts', '--no-audit', '--no-fund']);
}
