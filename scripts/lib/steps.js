/**
 * @typedef {{ passed: number, failed: number, skipped: number }} Counts
 * @typedef {{ name: string, run: () => Promise<void>, needs?: string[], after?: string, count?: () => Counts }} Step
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
 * Runs steps side by side, each once those that it needs have passed and the one that it comes `after` has ended.
 * @param {Step[]} steps
 * @returns {Promise<Result[]>}
 */
export function runSteps(steps) {
  const started = new Map();
  async function run(step) {
    const { name, needs = [], after } = step;
    const needed = await Promise.all(needs.map((need) => started.get(need)));
    if (needed.some(({ outcome }) => outcome !== 'ok'))
      return { ...NO_TESTS, name, outcome: 'NOT RUN', seconds: 0 };
    await started.get(after);
    console.log(`\n── ${name}`);
    const start = performance.now();
    return { ...(await attempt(step)), name, seconds: (performance.now() - start) / 1000 };
  }
  for (const step of steps) started.set(step.name, run(step));
  return Promise.all(started.values());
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
      ({ name, outcome, seconds }) => `${name.padEnd(14)}${seconds.toFixed(1).padStart(7)} s  ${outcome}`,
    ),
    '',
    `${total('passed')} passed, ${total('failed')} failed${skipped}`,
  ].join('\n');
}
