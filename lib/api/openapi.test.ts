import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { openApiDocument } from '@/testing/openapi';

const read = (file) => readFileSync(new URL(`../../${file}`, import.meta.url), 'utf8');

test('docs/openapi.json has the documented routes as the table has them', async () => {
  const document = openApiDocument(read('docs/api.md'), JSON.parse(read('package.json')).version);
  await expect(`${JSON.stringify(document, undefined, 2)}\n`).toMatchFileSnapshot('../../docs/openapi.json');
});
