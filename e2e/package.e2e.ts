import { readFileSync, readdirSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from '@playwright/test';
import { ROOT } from './support/console';

const read = (file) => readFileSync(path.join(ROOT, 'dist', file), 'utf8');

test('the bill of materials and the notices name every package that the build has, and no tool', () => {
  const listed = JSON.parse(read('sbom.cdx.json')).components.map(({ name }) => name);
  // esbuild leaves the path of each file that it has bundled in a comment.
  const bundled = ['cli.js', 'sandbox.js'].flatMap((file) =>
    read(file).match(/(?<=^\/\/ (.*\/)?node_modules\/)(?!.*node_modules)(@[^/]+\/)?[^/]+/gm),
  );
  const copied = readdirSync(path.join(ROOT, 'dist/web/node_modules')).filter(
    (name) => !name.startsWith('@'),
  );
  expect(bundled).toContain('hono');
  expect(listed).toEqual(
    expect.arrayContaining([...new Set([...bundled, ...copied]), '@mui/x-charts', '@emotion/styled']),
  );
  for (const tool of ['vitest', 'eslint', '@playwright/test']) expect(listed).not.toContain(tool);
  expect(read('THIRD-PARTY-NOTICES.txt')).toMatch(/^react \S+ \(MIT\)\n\nMIT License/m);
});
