import { script } from './lib/process.js';
import { PACKAGES, runAndReport, staticChecks, vitest } from './lib/suites.js';

await script(() => runAndReport([PACKAGES, vitest('Unit tests', '--project=unit'), ...staticChecks()]));
