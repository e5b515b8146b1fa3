// The package is bundled and names no dependencies, so scanners and licences need a list of what is in it.
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { root } from './process.js';

export const BILL_FILES = ['sbom.cdx.json', 'THIRD-PARTY-NOTICES.txt'];

const PROGRAMS = ['server/cli/main.ts', 'sandbox/main.ts'];
const PAGES = ['app/**/*.ts', 'app/**/*.tsx', 'instrumentation-client.ts'];
const NOTICE = /^(licen[sc]e|copying|notice)/i;

const readJson = (file) => JSON.parse(readFileSync(path.join(root, file), 'utf8'));
const nameAt = (folder) => folder.split('node_modules/').at(-1);

async function inputsOf(entryPoints, more) {
  const { build } = await import('esbuild');
  const options = {
    absWorkingDir: root,
    bundle: true,
    platform: 'node',
    format: 'esm',
    outdir: 'unused',
    logLevel: 'error',
  };
  return (await build({ ...options, ...more, entryPoints, write: false, metafile: true })).metafile.inputs;
}

/** The folders of the packages that esbuild puts into the two programs. */
async function bundledFolders() {
  return Object.keys(await inputsOf(PROGRAMS)).flatMap(
    (file) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(file)?.[0] ?? [],
  );
}

/** Next.js does not tell what it has bundled, so for the pages this goes by their imports. */
async function importedByPages() {
  const imports = Object.values(await inputsOf(PAGES, { packages: 'external' })).flatMap(
    (input) => input.imports,
  );
  return imports.filter(({ external }) => external).map((each) => /^(@[^/]+\/)?[^/]+/.exec(each.path)[0]);
}

/** With all that they need, some of which a bundler leaves out. */
async function shippedPackages() {
  const { packages } = readJson('package-lock.json');
  const locate = (name, from) => {
    const folder = path.posix.join(from, 'node_modules', name);
    if (packages[folder]) return [folder];
    return from ? locate(name, from.slice(0, Math.max(from.lastIndexOf('/node_modules/'), 0))) : [];
  };
  const folders = new Set([
    ...(await bundledFolders()),
    ...(await importedByPages()).flatMap((name) => locate(name, '')),
  ]);
  for (const folder of folders) {
    const { dependencies, peerDependencies = {}, peerDependenciesMeta } = packages[folder];
    // MUI calls its style engine optional.
    const peers = Object.keys(peerDependencies).filter(
      (name) => !peerDependenciesMeta?.[name]?.optional || name.startsWith('@emotion/'),
    );
    for (const name of [...Object.keys(dependencies ?? {}), ...peers])
      for (const each of locate(name, folder)) folders.add(each);
  }
  const found = [...folders].map((folder) => ({ ...packages[folder], folder, name: nameAt(folder) }));
  const unique = new Map(found.map((each) => [`${each.name}@${each.version}`, each]));
  return [...unique.keys()].sort().map((id) => unique.get(id));
}

function noticeOf({ folder, name, version, license = 'no licence named' }) {
  const home = path.join(root, folder);
  const files = existsSync(home)
    ? readdirSync(home, { withFileTypes: true }).filter((each) => each.isFile() && NOTICE.test(each.name))
    : [];
  const texts = files.map((file) => readFileSync(path.join(home, file.name), 'utf8').trim());
  return `${name} ${version} (${license})\n\n${texts.join('\n\n') || 'The package has no licence file.'}\n`;
}

/** Writes a CycloneDX document, and the licence texts. */
export async function writeBillOfMaterials(folder) {
  const shipped = await shippedPackages();
  const component = (type, { name, version, license }) => ({
    type,
    name,
    version,
    purl: `pkg:npm/${name.replace('@', '%40')}@${version}`,
    licenses: license && [{ expression: license }],
  });
  const bill = {
    bomFormat: 'CycloneDX',
    specVersion: '1.5',
    version: 1,
    metadata: { component: component('application', readJson('package.json')) },
    components: shipped.map((each) => component('library', each)),
  };
  const contents = [
    `${JSON.stringify(bill, undefined, 2)}\n`,
    shipped.map(noticeOf).join(`\n${'-'.repeat(80)}\n\n`),
  ];
  for (const [index, file] of BILL_FILES.entries())
    writeFileSync(path.join(root, folder, file), contents[index]);
}
