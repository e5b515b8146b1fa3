import { cpSync, existsSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { basePath } from './base-path.js';
import { BILL_FILES, writeBillOfMaterials } from './bill-of-materials.js';
import { whenOutdated } from './fingerprint.js';
import { root, run } from './process.js';
import { servingConfig } from './serving-config.js';

const inRoot = (file) => path.join(root, file);

const DIST = { folder: 'dist', basePath };

/** A second build, for the browser tests. */
export const PREFIXED = { folder: 'dist-prefixed', basePath: '/ops/nodedeck' };

const SHARED_SOURCES = [
  'lib',
  'server',
  'package.json',
  'package-lock.json',
  'tsconfig.json',
  'scripts/lib/build.js',
];

const PROGRAMS = {
  name: 'programs',
  sources: [...SHARED_SOURCES, 'sandbox'],
  outputs: ['cli.js', 'sandbox.js'],
};

const WEB = {
  name: 'web',
  sources: [
    ...SHARED_SOURCES,
    'app',
    'components',
    'public',
    'instrumentation-client.ts',
    'next.config.js',
    'scripts/lib/serving-config.js',
  ],
  outputs: ['web'],
};

const BILL = {
  name: 'bill',
  sources: [...WEB.sources, 'sandbox', 'scripts/lib/bill-of-materials.js'],
  outputs: BILL_FILES,
};

// By name, because the standalone folder also gets whatever else lies in the clone, such as a kubeconfig.
const WEB_PARTS = [
  '.next/standalone/.next',
  '.next/standalone/node_modules',
  '.next/standalone/package.json',
  '.next/static',
  'public',
];

/** For esbuild. */
export function bundleOptions(basePath) {
  return {
    absWorkingDir: root,
    bundle: true,
    platform: 'node',
    format: 'esm',
    target: 'node20',
    define: { 'process.env.NODEDECK_BASE_PATH': JSON.stringify(basePath) },
    // Bundled CommonJS packages still require Node's own modules.
    banner: {
      js: "const require = process.getBuiltinModule('node:module').createRequire(import.meta.url);",
    },
    logLevel: 'error',
  };
}

/** Bundles the command line and the sandbox. */
export function buildPrograms(target = DIST) {
  return whenOutdated(PROGRAMS, target, async () => {
    // Imported late: in a fresh clone this module is loaded before any package is installed.
    const { build } = await import('esbuild');
    await build({
      ...bundleOptions(target.basePath),
      entryPoints: { cli: 'server/cli/main.ts', sandbox: 'sandbox/main.ts' },
      outdir: target.folder,
    });
  });
}

/** Builds the pages into a folder that needs no other package. */
export function buildWeb(target = DIST) {
  const web = path.join(root, target.folder, 'web');
  return whenOutdated(WEB, target, async () => {
    console.log('Building the console. The first time takes a minute or two…');
    await run(process.execPath, [inRoot('node_modules/next/dist/bin/next'), 'build'], {
      env: { NODE_ENV: 'production', NEXT_TELEMETRY_DISABLED: '1', NODEDECK_BASE_PATH: target.basePath },
    });
    rmSync(web, { recursive: true, force: true });
    for (const part of WEB_PARTS.filter((name) => existsSync(inRoot(name)))) {
      const copy = path.join(web, part.replace('.next/standalone/', ''));
      // npm leaves symbolic links out of a tarball.
      cpSync(inRoot(part), copy, { recursive: true, dereference: true });
    }
    const config = JSON.stringify(servingConfig(target.basePath));
    writeFileSync(path.join(web, 'next.config.js'), `export default ${config};\n`);
  });
}

export async function buildAll(target = DIST) {
  await buildPrograms(target);
  await buildWeb(target);
  await whenOutdated(BILL, target, () => writeBillOfMaterials(target.folder));
}
