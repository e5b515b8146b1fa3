import { chmodSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterEach, beforeEach, expect, test } from 'vitest';
import { readFolder } from './folder';

const COMPONENTS = 'kind: CustomResourceDefinition\n---\nkind: ValidatingWebhookConfiguration\n---\n';

let folder: string;
const put = (name: string, text: string) => writeFileSync(join(folder, name), text, { mode: 0o755 });

beforeEach(() => {
  folder = mkdtempSync(join(tmpdir(), 'cluster api '));
  for (const part of ['core', 'control-plane', 'bootstrap']) {
    put(`${part}-manager`, '');
    put(`${part}-components.yaml`, COMPONENTS);
  }
});

afterEach(() => rmSync(folder, { recursive: true }));

test('a file saved on Windows, in a folder named with spaces around it, reads like a clean one', () => {
  const clean = readFolder(folder);
  put('core-components.yaml', `\uFEFF${COMPONENTS.replaceAll('\n', '\r\n')}`);
  expect(readFolder(` ${folder}/\n`)).toEqual(clean);
  expect(clean[0].manifests).toHaveLength(2);
});

test.each([
  [/lacks core-manager\. See docs/, () => rmSync(join(folder, 'core-manager'))],
  [/bootstrap-manager is not executable/, () => chmodSync(join(folder, 'bootstrap-manager'), 0o644)],
  [/core-components.yaml has no CustomResourceDefinition/, () => put('core-components.yaml', 'Not Found')],
  [/core-components.yaml is not valid YAML.*line 1/, () => put('core-components.yaml', 'kind: a: b')],
])('says what to mend: %s', (message, spoil) => {
  spoil();
  expect(() => readFolder(folder)).toThrow(message);
});
