// Whatever Nodedeck stores has a fixture, so that no format is released without a test that it still opens.
import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { recordFiles, releasedObjects } from './records';
import { foldersWith } from './releases';

const ROOT = path.resolve(import.meta.dirname, '..');
const read = (file: string) => readFileSync(path.join(ROOT, file), 'utf8');

const OBJECTS = foldersWith('records').flatMap((release) =>
  recordFiles(release).flatMap((file) => releasedObjects(release, file)),
);

/** Annotations, labels, the names of ConfigMaps, and files on a machine. */
const OWN_NAMES =
  /(?<![\w.])nodedeck\.dev\/[\w-]+|\bnodedeck-[a-z-]+(?=\.)|\/etc\/nodedeck\/[\w.-]*\w|\w+-nodedeck\+[\w.]*\w/g;
const ownNamesIn = (text: string): string[] => [...new Set(text.match(OWN_NAMES))];
const COVERED = ownNamesIn(JSON.stringify(OBJECTS));

/** A taint that is sent only in a dry run, to learn whether Cluster API accepts taints. */
const NEVER_STORED = ['nodedeck.dev/probe'];

const codeIn = (text = '') => [...text.matchAll(/`([^`]+)`/g)].map(([, code]) => code);

/** The cells of each row, for each table. */
const tablesIn = (text: string) =>
  (text.match(/(^\|.*\n)+/gm) ?? []).map((table) =>
    table
      .trim()
      .split('\n')
      .slice(2)
      .map((row) => row.split('|').slice(1, -1)),
  );

/** Every key and every string in the records, at any depth. */
function wordsIn(records: (string | undefined)[]) {
  const words = new Set<string>();
  for (const record of records)
    JSON.parse(record ?? 'null', (key, value) => {
      words.add(key).add(String(value));
      return value;
    });
  return words;
}

const annotations = (name: string) =>
  OBJECTS.map(({ metadata }) => metadata.annotations?.[`nodedeck.dev/${name}`]);

function expectFields(text: string, records: (string | undefined)[]) {
  const fields = codeIn(text).flatMap((code) => (code.includes('/') ? [] : (code.match(/\w+/g) ?? [])));
  const stored = wordsIn(records);
  expect(fields).not.toEqual([]);
  expect(fields.filter((field) => !stored.has(field))).toEqual([]);
}

test('the fixtures have every name of its own that the source stores, and the manual lists it', () => {
  const sources = ['lib', 'server', 'components'].flatMap((folder) =>
    readdirSync(path.join(ROOT, folder), { recursive: true, encoding: 'utf8' })
      .filter((file) => /(?<!\.test)\.tsx?$/.test(file))
      .map((file) => read(path.join(folder, file))),
  );
  const names = ownNamesIn(sources.join('\n')).filter((name) => !NEVER_STORED.includes(name));
  expect(names.toSorted()).toEqual(COVERED.toSorted());

  const manual = read('docs/stored-data.md');
  const [annotationRows] = tablesIn(manual);
  const listed = [
    ...ownNamesIn(manual),
    ...annotationRows.map(([name]) => `nodedeck.dev/${codeIn(name)[0]}`),
  ];
  expect([...new Set(listed)].toSorted()).toEqual(COVERED.toSorted());
});

const [ANNOTATION_ROWS, OBJECT_ROWS] = tablesIn(read('docs/stored-data.md'));

test.each(
  ANNOTATION_ROWS.map(([name, , fields]) => ({ name: codeIn(name)[0], fields })).filter(
    ({ name }) => name !== 'placement',
  ),
)('the fixtures have every documented field of the annotation $name', ({ name, fields }) => {
  expectFields(fields, annotations(name));
});

test.each([
  { title: 'Placement', records: annotations('placement') },
  { title: 'History', records: OBJECTS.map(({ data }) => data?.['history.json']) },
])('the fixtures have every stored field that the manual lists under $title', ({ title, records }) => {
  const section = read('docs/stored-data.md')
    .split(/^## /m)
    .find((text) => text.startsWith(title));
  const rows = tablesIn(section ?? '').flat(2);
  // One row says in passing where a workload's terms came from.
  expectFields(rows.join(' ').replace('`nodeSelector`', ''), records);
});

test.each(OBJECT_ROWS.map(([object]) => object.trim()))('the fixtures have the %s', (object) => {
  const [kind] = object.split(/s? /);
  const [name] = codeIn(object);
  const pattern = new RegExp(`^${name.replaceAll('.', '\\.').replace(/[A-Z]+/g, '.+')}$`);
  const names = OBJECTS.filter((each) => each.kind === kind).flatMap(({ metadata }) => [
    metadata.name,
    ...Object.keys(metadata.labels ?? {}),
  ]);
  expect(names).toContainEqual(expect.stringMatching(pattern));
});
