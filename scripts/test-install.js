// Installs Nodedeck as a user would, from a tarball and from a git URL, and checks that each serves the sandbox.
// `npm run test:install -- tarball` or `-- git` tries one of them. The git URL has only what is committed.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import { npm, root, script } from './lib/process.js';
import { runSteps, summarize } from './lib/steps.js';

const PATIENCE_MS = 300_000;

/** Each gives the argument for `npm install`. */
const SOURCES = {
  async tarball(folder) {
    await npm(['pack', '--loglevel=warn', '--pack-destination', folder]);
    return `./${readdirSync(folder).find((name) => name.endsWith('.tgz'))}`;
  },
  git: async () => `git+${pathToFileURL(root)}`,
};

async function printedLink(child) {
  for await (const line of createInterface(child.stdout)) {
    console.log(line);
    const link = /http:\S+\?token=\S+/.exec(line);
    if (link) return new URL(link[0]);
  }
  throw new Error('nodedeck ended without printing its link.');
}

async function checkConsole(link) {
  const headers = { authorization: `Bearer ${link.searchParams.get('token')}` };
  const get = async (route) => {
    const response = await fetch(new URL(route, link), { headers });
    assert.equal(response.status, 200, `${route} answered ${response.status}.`);
    return response.text();
  };

  const page = await get('/clusters/fleet/production/groups');
  const pageScript = /<script[^>]* src="([^"]+)"/.exec(page);
  assert.ok(pageScript, 'The page loads no script.');
  await get(pageScript[1]);

  // The first answer may still be loading. This ends with the console, at the latest when patience runs out.
  const groups = async () => JSON.parse(await get('/api/clusters/fleet/production/groups')).items;
  while (!(await groups()).some(({ name, ready }) => name === 'default' && ready > 0)) await sleep(250);
}

async function installAndRun(source) {
  const folder = mkdtempSync(path.join(tmpdir(), 'nodedeck-install-'));
  process.on('exit', () => rmSync(folder, { recursive: true, force: true }));
  writeFileSync(path.join(folder, 'package.json'), '{}');
  await npm(['install', '--no-audit', '--no-fund', await SOURCES[source](folder)], { cwd: folder });

  const child = spawn(
    path.join(folder, 'node_modules/.bin/nodedeck'),
    ['--sandbox', '--port=0', '--no-open'],
    {
      cwd: folder,
      stdio: ['ignore', 'pipe', 'inherit'],
      timeout: PATIENCE_MS,
    },
  );
  const exited = once(child, 'exit');
  try {
    await checkConsole(await printedLink(child));
  } finally {
    child.kill();
    await exited;
  }
}

await script(async () => {
  const known = Object.keys(SOURCES);
  const chosen = process.argv.length > 2 ? process.argv.slice(2) : known;
  assert.ok(
    chosen.every((name) => known.includes(name)),
    `Choose from: ${known.join(', ')}.`,
  );

  const results = await runSteps(chosen.map((name) => ({ name, run: () => installAndRun(name) })));
  // Each step is one test here.
  console.log(`\n${summarize(results.map((result) => ({ ...result, passed: 1 - result.failed })))}`);
  process.exitCode = results.some(({ failed }) => failed > 0) ? 1 : 0;
});
