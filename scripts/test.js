import { script, tool } from './lib/process.js';
import { needs, PLAYWRIGHT, PREPARATION, runAndReport, vitest } from './lib/suites.js';

await script(() =>
  runAndReport([
    ...PREPARATION,
    vitest(),
    PLAYWRIGHT,
    // The two suites spend much of their time waiting for clusters. A third job would only starve them.
    { name: 'ESLint', needs, after: 'Playwright', run: () => tool('eslint', ['--max-warnings=0', '.']) },
    { name: 'Prettier', needs, after: 'ESLint', run: () => tool('prettier', ['--check', '.']) },
    { name: 'TypeScript', needs, after: 'Prettier', run: () => tool('tsc', []) },
  ]),
);
