import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { basePath } from './base-path.js';
import { bundleOptions } from './build.js';
import { root } from './process.js';

const outfile = path.join(root, 'node_modules/.cache/nodedeck/backend.mjs');

/** Bundles server/cli/backend.ts now and after each edit, and hands its `startBackend` to `use`. */
export async function watchBackend(use) {
  const { context } = await import('esbuild');
  let version = 0;
  async function load({ errors }) {
    if (errors.length > 0) return;
    // Node keeps a module for as long as its address is the same.
    const { startBackend } = await import(`${pathToFileURL(outfile)}?version=${++version}`);
    await use(startBackend);
  }
  const bundler = await context({
    ...bundleOptions(basePath),
    entryPoints: ['server/cli/backend.ts'],
    outfile,
    plugins: [{ name: 'load', setup: (build) => build.onEnd(load) }],
  });
  await bundler.watch();
}
