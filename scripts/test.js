import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { buildAll, PREFIXED } from './lib/build.js';
import { ensureChromium } from './lib/chromium.js';
import { ensureHelm } from './lib/helm.js';
import { ensurePackages } from './lib/packages.js';
import { script, tool } from './lib/process.js';
import { runSteps, summarize } from './lib/steps.js';

const reports = mkdtempSync(path.join(tmpdir(), 'nodedeck-reports-'));
process.on('exit', () => rmSync(reports, { recursive: true, force: true }));

const vitestReport = path.join(reports, 'vitest.json');
const playwrightReport = path.join(reports, 'playwright.json');
const read = (file) => JSON.parse(readFileSync(file, 'utf8'));

function countVitest() {
  const { numPassedTests: passed, numFailedTests: failed, numTotalTests: total } = read(vitestReport);
  return { passed, failed, skipped: total - passed - failed };
}

function countPlaywright() {
  const { expected, unexpected, flaky, skipped } = read(playwrightReport).stats;
  return { passed: expected, failed: unexpected + flaky, skipped };
}

const needs = ['Packages'];

/** @type {import('./lib/steps.js').Step[]} */
const STEPS = [
  { name: 'Packages', run: ensurePackages },
  { name: 'Build', needs, run: buildAll },
  { name: 'Prefix build', needs, after: 'Build', run: () => buildAll(PREFIXED) },
  { name: 'Chromium', needs, run: ensureChromium },
  { name: 'Helm', run: ensureHelm },
  {
    name: 'Vitest',
    needs,
    run: () =>
      tool('vitest', ['run', '--reporter=default', '--reporter=json', `--outputFile.json=${vitestReport}`]),
    count: countVitest,
  },
  {
    name: 'Playwright',
    needs: ['Build', 'Prefix build', 'Chromium', 'Helm'],
    run: () =>
      tool('playwright', ['test', '--forbid-only', '--grep-invert=@axe', '--reporter=list,json'], {
        env: { PLAYWRIGHT_JSON_OUTPUT_FILE: playwrightReport },
      }),
    count: countPlaywright,
  },
  // The two suites spend much of their time waiting for clusters. A third job would only starve them.
  { name: 'ESLint', needs, after: 'Playwright', run: () => tool('eslint', ['--max-warnings=0', '.']) },
  { name: 'Prettier', needs, after: 'ESLint', run: () => tool('prettier', ['--check', '.']) },
  { name: 'TypeScript', needs, after: 'Prettier', run: () => tool('tsc', []) },
];

await script(async () => {
  const results = await runSteps(STEPS);
  console.log(`\n${summarize(results)}`);
  process.exitCode = results.every(({ outcome }) => outcome === 'ok') ? 0 : 1;
});
