/**
 * @typedef {{ passed: number, failed: number, skipped: number }} Counts
 * @typedef {{ name: string, run: () => Promise<void>, needs?: string[], count?: () => Counts }} Step
 * @typedef {Counts & { name: string, outcome: 'ok' | 'FAILED' | 'NOT RUN', seconds: number }} Result
 */

const NO_TESTS = { passed: 0, failed: 0, skipped: 0 };

/** @param {Step} step */
async function attempt(step) {
  let counts = NO_TESTS;
  try {
    try {
      await step.run();
    } finally {
      counts = step.count?.() ?? NO_TESTS;
    }
    return { ...counts, outcome: counts.failed > 0 ? 'FAILED' : 'ok' };
  } catch (error) {
    console.error(error.message);
    // A step that fails outside any test counts as one failure, so that a bad run never closes with "0 failed".
    return { ...counts, failed: Math.max(counts.failed, 1), outcome: 'FAILED' };
  }
}

/**
 * Runs every step whose needs are met, whatever became of the others.
 * @param {Step[]} steps
 * @returns {Promise<Result[]>}
 */
export async function runSteps(steps) {
  const results = [];
  for (const step of steps) {
    const { name, needs = [] } = step;
    if (results.some((result) => needs.includes(result.name) && result.outcome !== 'ok')) {
      results.push({ ...NO_TESTS, name, outcome: 'NOT RUN', seconds: 0 });
      continue;
    }
    console.log(`\n── ${name}`);
    const start = performance.now();
    results.push({ ...(await attempt(step)), name, seconds: (performance.now() - start) / 1000 });
  }
  return results;
}

/**
 * A line for each step, then the totals alone on the last line.
 * @param {Result[]} results
 */
export function summarize(results) {
  const total = (key) => results.reduce((sum, result) => sum + result[key], 0);
  const skipped = total('skipped') > 0 ? `, ${total('skipped')} skipped` : '';
  return [
    ...results.map(
      ({ name, outcome, seconds }) => `${name.padEnd(12)}${seconds.toFixed(1).padStart(7)} s  ${outcome}`,
    ),
    '',
    `${total('passed')} passed, ${total('failed')} failed${skipped}`,
  ].join('\n');
}
