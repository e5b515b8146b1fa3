import next from 'eslint-config-next/core-web-vitals';
import { defineConfig, globalIgnores } from 'eslint/config';
import typescript from 'typescript-eslint';

const tests = ['**/*.test.ts', 'e2e/**', 'testing/**'];

/** .dependency-cruiser.js holds the layers. This says which packages a folder may not use. */
function restrictImports(files, packages = []) {
  const patterns = [
    { regex: '^\\.\\./', message: 'Import from another folder through "@/".' },
    ...packages.map((name) => ({
      group: [name],
      message: 'This folder must also run where that is missing.',
    })),
  ];
  return { files, ignores: tests, rules: { 'no-restricted-imports': ['error', { patterns }] } };
}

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
  {
    files: ['app/**', 'components/**', 'lib/**', 'server/**'],
    ignores: [...tests, 'lib/base/yaml-dialects.ts'],
    rules: {
      '@typescript-eslint/no-restricted-imports': [
        'error',
        {
          name: 'yaml',
          importNames: ['parse', 'parseDocument', 'parseAllDocuments', 'stringify'],
          message: 'Read YAML through lib/base/yaml-dialects.ts, and write it with formatYaml.',
        },
      ],
    },
  },
  restrictImports(['lib/**'], ['node:*', 'react', 'next/*']),
  restrictImports(['components/**'], ['node:*']),
  restrictImports(['server/**', 'app/**', 'sandbox/**']),
);
