import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { buildAll } from './lib/build.js';
import { ensureChromium } from './lib/chromium.js';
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
  { name: 'Chromium', needs, run: ensureChromium },
  { name: 'ESLint', needs, run: () => tool('eslint', ['--max-warnings=0', '.']) },
  { name: 'Prettier', needs, run: () => tool('prettier', ['--check', '.']) },
  { name: 'TypeScript', needs, run: () => tool('tsc', []) },
  {
    name: 'Vitest',
    needs,
    run: () =>
      tool('vitest', ['run', '--reporter=default', '--reporter=json', `--outputFile.json=${vitestReport}`]),
    count: countVitest,
  },
  {
    name: 'Playwright',
    needs: ['Build', 'Chromium'],
    run: () =>
      tool('playwright', ['test', '--forbid-only', '--reporter=list,json'], {
        env: { PLAYWRIGHT_JSON_OUTPUT_FILE: playwrightReport },
      }),
    count: countPlaywright,
  },
];

await script(async () => {
  const results = await runSteps(STEPS);
  console.log(`\n${summarize(results)}`);
  process.exitCode = results.every(({ outcome }) => outcome === 'ok') ? 0 : 1;
});
