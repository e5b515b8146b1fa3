import { expect, test } from 'vitest';
import { stringify } from 'yaml';
import { readManifests } from './manifests';

const widget = (name: string) => ({
  apiVersion: 'example.com/v1',
  kind: 'Widget',
  metadata: { name },
  spec: { size: 1 },
});
const BOTH = [widget('a'), widget('b')];
const documents = BOTH.map((object) => stringify(object));

function read(text: string) {
  const result = readManifests(text);
  return 'problem' in result ? result.problem : result.manifests.map(({ object }) => object);
}

test.each([
  [
    'documents, with comments and empty ones',
    `# head\n---\n${documents.join('---\n# none\n--- # next\n')}---\n`,
  ],
  [
    'files from Windows, joined',
    documents
      .map((text) => `\uFEFF${text}`)
      .join('---\n')
      .replaceAll('\n', '\r\n'),
  ],
  ['a List', stringify({ apiVersion: 'v1', kind: 'List', items: BOTH })],
  ['a JSON List with tabs', JSON.stringify({ kind: 'WidgetList', items: BOTH }, undefined, '\t')],
  ['a JSON array', JSON.stringify(BOTH)],
  ["jq's output", BOTH.map((object) => JSON.stringify(object, undefined, 2)).join('\n')],
])('reads %s', (_, text) => expect(read(text)).toEqual(BOTH));

test('values mean what they mean to kubectl', () => {
  const values = '  values: [yes, Off, "no", 0644, "0644", 1_000, 1:30, 2026-01-01]\n';
  expect(read(documents[0] + values)).toMatchObject([
    { spec: { values: [true, false, 'no', 420, '0644', 1000, '1:30', '2026-01-01'] } },
  ]);
});

test.each([
  [`${documents[0]}---\n${documents[1]}  size: 2`, 14, 'there twice'],
  [documents.join(''), 7, 'there twice'],
  [`${documents[0]}---\nkind: Widget`, 8, 'apiVersion: Give the API version'],
  [`${documents[0]}---\njust words`, 8, 'not a Kubernetes object'],
  [stringify({ kind: 'List', items: [widget('a'), { ...widget('b'), metadata: {} }] }), 11, 'metadata.name'],
  [stringify({ ...widget('a'), metadata: { name: 'a', labels: { tier: 1 } } }), 6, 'Put it in quotes'],
  [`${documents[0]}  owner: Jos\uFFFD`, 7, 'not valid UTF-8'],
])('a broken file gets its line and the cause: %#', (text, line, cause) => {
  expect(read(text)).toEqual({ line, message: expect.stringContaining(cause) });
});

test('a document of more than 3 MB is refused', () => {
  expect(read(`${documents[0]}  text: ${'é'.repeat(1_600_000)}`)).toEqual({
    line: 1,
    message: expect.stringContaining('3 MB'),
  });
});

test('the limit is for each object, so a List of small ones may be larger', () => {
  const items = Array.from({ length: 40 }, (_, index) => ({
    ...widget(`w${index}`),
    text: 'a'.repeat(80_000),
  }));
  expect(readManifests(JSON.stringify({ apiVersion: 'v1', kind: 'List', items })).manifests).toHaveLength(40);
});

test('the limit on values holds for each object, and not for the file', () => {
  const object = (values) => `apiVersion: v1\nkind: A\nmetadata: {name: a}\nspec:\n${'- 1\n'.repeat(values)}`;
  expect(readManifests([object(1), object(700_000)].join('---\n'))).toMatchObject({
    problem: { line: 8, message: expect.stringContaining('too many values') },
  });
  expect(readManifests([object(55_000), object(55_000)].join('---\n')).manifests).toHaveLength(2);
});
