// The steps that `npm test`, `npm run test:quick` and `npm run test:real` share.
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { buildAll, PREFIXED } from './build.js';
import { ensureChromium } from './chromium.js';
import { ensureHelm } from './helm.js';
import { ensurePackages } from './packages.js';
import { tool } from './process.js';
import { runSteps, summarize } from './steps.js';

const reports = mkdtempSync(path.join(tmpdir(), 'nodedeck-reports-'));
process.on('exit', () => rmSync(reports, { recursive: true, force: true }));

const reportOf = (step) => path.join(reports, `${step}.json`);
const playwrightReport = reportOf('Playwright');
const read = (file) => JSON.parse(readFileSync(file, 'utf8'));

function countVitest(report) {
  const { numPassedTests: passed, numFailedTests: failed, numTotalTests: total } = read(report);
  return { passed, failed, skipped: total - passed - failed };
}

function countPlaywright() {
  const { expected, unexpected, flaky, skipped } = read(playwrightReport).stats;
  return { passed: expected, failed: unexpected + flaky, skipped };
}

export const needs = ['Packages'];

/** @type {import('./steps.js').Step} */
export const PACKAGES = { name: 'Packages', run: ensurePackages };

/** @type {import('./steps.js').Step[]} */
export const PREPARATION = [
  PACKAGES,
  { name: 'Build', needs, run: buildAll },
  { name: 'Prefix build', needs, after: 'Build', run: () => buildAll(PREFIXED) },
  { name: 'Chromium', needs, run: ensureChromium },
  { name: 'Helm', run: ensureHelm },
];

/**
 * @param {string} name
 * @param {string[]} args
 */
export const vitest = (name, ...args) => ({
  name,
  needs,
  run: () =>
    tool('vitest', [
      'run',
      '--reporter=default',
      '--reporter=json',
      `--outputFile.json=${reportOf(name)}`,
      ...args,
    ]),
  count: () => countVitest(reportOf(name)),
});

export const PLAYWRIGHT = {
  name: 'Playwright',
  needs: ['Build', 'Prefix build', 'Chromium', 'Helm'],
  run: () =>
    tool('playwright', ['test', '--forbid-only', '--grep-invert=@day', '--reporter=list,json'], {
      env: { PLAYWRIGHT_JSON_OUTPUT_FILE: playwrightReport },
    }),
  count: countPlaywright,
};

const LAYERED_FOLDERS = ['app', 'components', 'lib', 'server', 'sandbox'];

/**
 * The checks that run no code, in two lanes that take about as long as each other.
 * @param {string} [after] The step that they wait for.
 * @returns {import('./steps.js').Step[]}
 */
export const staticChecks = (after) => [
  { name: 'ESLint', needs, after, run: () => tool('eslint', ['--max-warnings=0', '.']) },
  { name: 'TypeScript', needs, after, run: () => tool('tsc', []) },
  { name: 'Layers', needs, after: 'TypeScript', run: () => tool('depcruise', LAYERED_FOLDERS) },
  { name: 'Prettier', needs, after: 'Layers', run: () => tool('prettier', ['--check', '.']) },
];

/** @param {import('./steps.js').Step[]} steps */
export async function runAndReport(steps) {
  const results = await runSteps(steps);
  console.log(`\n${summarize(results)}`);
  process.exitCode = results.every(({ outcome }) => outcome === 'ok') ? 0 : 1;
}
