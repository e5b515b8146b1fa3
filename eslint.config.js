import next from 'eslint-config-next/core-web-vitals';
import { defineConfig, globalIgnores } from 'eslint/config';
import typescript from 'typescript-eslint';

const tests = ['**/*.test.ts', 'e2e/**', 'testing/**'];

/** Keeps imports running one way: app → components → lib, and app → server → lib. */
function layer(files, forbidden, ignores = []) {
  const patterns = [
    { group: forbidden, message: 'This import runs against the layers in docs/architecture.md.' },
    { regex: '^\\.\\./', message: 'Import from another folder through "@/", so that its layer is checked.' },
  ];
  return {
    files,
    ignores: [...tests, ...ignores],
    rules: { 'no-restricted-imports': ['error', { patterns }] },
  };
}

const folders = (...names) => names.map((name) => `@/${name}/**`);

export default defineConfig(
  globalIgnores(['.next', 'dist', 'dist-prefixed', 'test-results', 'playwright-report', 'next-env.d.ts']),
  { files: ['app/**', 'components/**'], extends: [next] },
  typescript.configs.strict,
  {
    files: ['**/*.ts', '**/*.tsx'],
    ignores: tests,
    languageOptions: { parserOptions: { projectService: true, tsconfigRootDir: import.meta.dirname } },
    rules: {
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      '@typescript-eslint/no-floating-promises': 'error',
      '@typescript-eslint/no-unsafe-assignment': 'error',
      '@typescript-eslint/no-unsafe-member-access': 'error',
      '@typescript-eslint/no-unsafe-return': 'error',
      '@typescript-eslint/switch-exhaustiveness-check': [
        'error',
        { considerDefaultExhaustiveForUnions: true },
      ],
    },
  },
  { rules: { '@typescript-eslint/no-unused-vars': ['error', { ignoreRestSiblings: true }] } },
  // Playwright reads a fixture's needs from its destructuring pattern, even an empty one.
  { files: ['e2e/**'], rules: { 'no-empty-pattern': 'off' } },
  layer(
    ['lib/**'],
    [...folders('app', 'components', 'server', 'sandbox', 'testing'), 'node:*', 'react', 'next/*'],
  ),
  layer(['components/**'], [...folders('app', 'server', 'sandbox', 'testing'), 'node:*']),
  layer(['server/**'], folders('app', 'components', 'sandbox', 'testing'), ['server/cli/**']),
  layer(['server/cli/**'], folders('app', 'components', 'testing')),
  layer(['app/**'], folders('sandbox', 'testing')),
  layer(['sandbox/**'], folders('app', 'components', 'server', 'lib', 'testing')),
);
