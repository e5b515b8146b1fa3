import { script } from './lib/process.js';
import { PLAYWRIGHT, PREPARATION, runAndReport, staticChecks, vitest } from './lib/suites.js';

/** These use none of the shared sandboxes, so a second process can run them without starting those again. */
const STANDALONE_TESTS = [
  'lib/features/node-config/programs',
  'sandbox/capi/control-plane',
  'sandbox/launch',
  'server/changes/faults-commands',
  'server/changes/incidents',
  'server/cli/upgrade',
  'server/cli/wait',
  'server/readers/catalogs/catalogs',
].map((name) => `${name}.cluster.test.ts`);

// The cluster tests take longest, so all that can wait follows the browser tests instead.
// A third job beside those two would only starve them.
await script(() =>
  runAndReport([
    ...PREPARATION,
    vitest('Cluster tests', '--project=cluster', ...STANDALONE_TESTS.map((file) => `--exclude=${file}`)),
    PLAYWRIGHT,
    { ...vitest('Standalone', '--project=cluster', ...STANDALONE_TESTS), after: 'Playwright' },
    ...staticChecks('Playwright'),
    { ...vitest('Unit tests', '--project=unit'), after: 'Prettier' },
  ]),
);
