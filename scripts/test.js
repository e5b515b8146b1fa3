import { script } from './lib/process.js';
import { PLAYWRIGHT, PREPARATION, runAndReport, staticChecks, vitest } from './lib/suites.js';

// The two suites spend much of their time waiting for clusters. A third job would only starve them.
await script(() => runAndReport([...PREPARATION, vitest(), PLAYWRIGHT, ...staticChecks('Playwright')]));
