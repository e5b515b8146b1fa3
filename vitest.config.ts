import { parseArgs } from 'node:util';
import { defineConfig } from 'vitest/config';
import { FOLDER_VARIABLE, PATIENCE } from './scripts/lib/patience.js';

// Vitest does not pass its own --exclude on to projects.
const { values } = parseArgs({ options: { exclude: { type: 'string', multiple: true } }, strict: false });
const exclude = [
  'node_modules',
  'dist',
  'dist-prefixed',
  '.next',
  'e2e',
  ...(values.exclude ?? []).map(String),
];
const clusterTests = '**/*.cluster.test.ts';
/** These need the programs that a user brings. See docs/compatibility.md. */
const realTests = '**/*.real.test.ts';

export default defineConfig({
  resolve: { alias: { '@': import.meta.dirname } },
  test: {
    projects: [
      {
        extends: true,
        test: {
          name: 'unit',
          include: ['**/*.test.ts'],
          exclude: [...exclude, clusterTests, realTests],
          // Loading the modules anew for each file takes longer than the tests.
          isolate: false,
          testTimeout: 30_000,
        },
      },
      {
        extends: true,
        test: {
          name: 'cluster',
          include: [clusterTests, ...(process.env[FOLDER_VARIABLE] ? [realTests] : [])],
          exclude,
          // One worker that keeps its modules, so that all files share the sandboxes.
          isolate: false,
          fileParallelism: false,
          sequence: { groupOrder: 1 },
          testTimeout: 120_000 * PATIENCE,
          hookTimeout: 240_000 * PATIENCE,
          expect: { poll: { timeout: 60_000 * PATIENCE, interval: 100 } },
        },
      },
    ],
  },
});
