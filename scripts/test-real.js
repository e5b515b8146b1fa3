// `npm run test:real`: the tests whose outcome Cluster API decides, on its own managers.
import { FOLDER_VARIABLE } from './lib/patience.js';
import { script, tool } from './lib/process.js';
import { needs, PLAYWRIGHT, PREPARATION, runAndReport, vitest } from './lib/suites.js';

const CLUSTER_TESTS = [
  'sandbox/admission',
  'sandbox/capi',
  ...[
    'git',
    'groups/lifecycle',
    'groups/settings',
    'groups/taints',
    'groups/topology',
    'history',
    'node-config',
    'nodes/edits',
    'nodes/removal',
    'operations',
    'resources/planners',
    'rollouts',
    'templates',
  ].map((name) => `server/changes/${name}`),
  'server/cli/upgrade',
  'server/queries/diagnosis',
  'server/queries/groups',
  '.real.test.ts',
];

/** The whole benchmark takes longer than all the rest. So few cases do not meet every filter. */
const SOME_CASES = ['--cases=30', '--no-filters-off'];

/** The older API is only simulated. */
const NOT_OLDER_API = '^(?!.*(v1beta1|v1.10))';

/** One that cannot start would otherwise fail every test in turn. */
const SANDBOX = { name: 'Sandbox', needs, run: () => tool('tsx', ['testing/try-sandbox.ts']) };
const afterSandbox = (step) => ({ ...step, needs: [...step.needs, SANDBOX.name] });

await script(async () => {
  if (!process.env[FOLDER_VARIABLE]?.trim())
    throw new Error(
      `Set ${FOLDER_VARIABLE} to a folder with Cluster API's managers. See docs/compatibility.md.`,
    );
  await runAndReport([
    ...PREPARATION,
    SANDBOX,
    ...[
      vitest('Vitest', '--project=cluster', `--testNamePattern=${NOT_OLDER_API}`, ...CLUSTER_TESTS),
      PLAYWRIGHT,
      {
        name: 'Foresight',
        needs,
        after: 'Vitest',
        run: () => tool('tsx', ['bench/foresight/main.ts', ...SOME_CASES], { env: { GOMAXPROCS: '2' } }),
      },
    ].map(afterSandbox),
  ]);
});
