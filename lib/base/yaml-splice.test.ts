import { diffLines } from 'diff';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Document, visit } from 'yaml';
import { valueAt, withValue } from './path';
import { readYamlDocument } from './yaml-dialects';
import { spliced, splicesFor } from './yaml-splice';

const read = (text) => readYamlDocument(text, 'kubectl').document;

function edit(text, change) {
  const document = read(text);
  return spliced(
    text,
    0,
    text.length,
    splicesFor(text, document.contents, document.toJS(), change(document.toJS())),
  );
}

test.each([
  ['a: "x" # why\n', ['a'], 'y', 'a: "y" # why\n'],
  ["a: 'x'\r\nb: 1", ['a'], "it's", "a: 'it''s'\r\nb: 1"],
  ['a: x\n', ['a'], 'no', 'a: "no"\n'],
  ['a: x # why\nb: 1\n', ['a'], '1\n2\n', 'a: | # why\n  1\n  2\nb: 1\n'],
  ['a: { b: 1,   c: x }\n', ['a', 'c'], 'p, q', 'a: { b: 1,   c: "p, q" }\n'],
  ['\uFEFFa: 1 # one\r\n# end\r\n', ['b'], 2, '\uFEFFa: 1 # one\r\nb: 2\r\n# end\r\n'],
  ['a: 1\nb: 2 # two\nc: 3\n', ['b'], undefined, 'a: 1\nc: 3\n'],
  [
    'l:\n- a # first\n- b\nz: 1\n',
    ['l'],
    ['a', 'b', { c: 1, d: 2 }],
    'l:\n- a # first\n- b\n- c: 1\n  d: 2\nz: 1\n',
  ],
  ['l:\n    - a\n    # about b\n    - b\n', ['l'], ['b'], 'l:\n    # about b\n    - b\n'],
])('%j with %j as %j', (text, path, value, expected) => {
  expect(edit(text, (root) => withValue(root, path, value))).toBe(expected);
});

const scalar = fc.oneof(
  fc.integer(),
  fc.boolean(),
  fc.constantFrom('web', 'a b', 'no', '1.10', "it's", 'x: y', '# z', '', 'é', '- a', '${A}', 'one\ntwo\n'),
);
const key = fc.constantFrom('name', 'spec', 'a/b', 'x', 'replicas');
const { map, value } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 3 },
    scalar,
    tie('map'),
    fc.array(fc.oneof({ maxDepth: 3 }, scalar, tie('map')), { minLength: 1, maxLength: 3 }),
  ),
  map: fc.dictionary(key, tie('value'), { minKeys: 1, noNullPrototype: true }),
}));
const style = fc.record({
  indent: fc.constantFrom(2, 4),
  indentSeq: fc.boolean(),
  end: fc.constantFrom('\n', '\r\n'),
  choices: fc.array(fc.nat(5), { minLength: 7 }),
});

function written(data, { end, choices, ...options }) {
  const document = new Document(data, { compat: 'yaml-1.1', aliasDuplicateObjects: false });
  let count = 0;
  visit(document, {
    Scalar(place, node) {
      const choice = choices[count++ % choices.length];
      if (place === 'key' || String(node.value).includes('\n')) return;
      if (typeof node.value === 'string') node.type = ['QUOTE_SINGLE', 'QUOTE_DOUBLE'][choice];
      if (choice % 2) node.comment = ` note ${count}`;
    },
  });
  return `# top\n${document.toString({ ...options, lineWidth: 0 })}# bottom\n`.replaceAll('\n', end);
}

const pathsOf = (node, path = []) =>
  typeof node === 'object'
    ? Object.entries(node).flatMap(([name, child]) =>
        pathsOf(child, [...path, Array.isArray(node) ? Number(name) : name]),
      )
    : [path];
const SEEDED = { seed: 7, numRuns: 400 };

test('a new value changes no byte outside the old one', () => {
  fc.assert(
    fc.property(
      map,
      style,
      fc.nat(),
      scalar.filter((each) => !String(each).includes('\n')),
      (data, chosen, pick, next) => {
        const text = written(data, chosen);
        const path = pathsOf(data)[pick % pathsOf(data).length];
        fc.pre(!String(valueAt(data, path)).includes('\n'));
        const [from, to] = read(text).getIn(path, true).range;
        const result = edit(text, (root) => withValue(root, path, next));
        expect([result.slice(0, from), result.slice(result.length - (text.length - to))]).toEqual([
          text.slice(0, from),
          text.slice(to),
        ]);
        expect(read(result).toJS()).toEqual(withValue(data, path, next));
      },
    ),
    SEEDED,
  );
});

test('a new entry or item only adds lines', () => {
  fc.assert(
    fc.property(map, style, fc.nat(), value, (data, chosen, pick, added) => {
      const text = written(data, chosen);
      const parent = pathsOf(data)[pick % pathsOf(data).length].slice(0, -1);
      const siblings = valueAt(data, parent);
      const expected = withValue(
        data,
        [...parent, Array.isArray(siblings) ? siblings.length : 'added'],
        added,
      );
      const result = edit(text, () => expected);
      expect(diffLines(text, result).filter(({ removed }) => removed)).toEqual([]);
      expect(read(result).toJS()).toEqual(expected);
    }),
    SEEDED,
  );
});

test('any edit reads back as it was meant, with the line ends of the file', () => {
  fc.assert(
    fc.property(map, map, style, (before, after, chosen) => {
      const text = written({ kind: 'A', spec: before }, chosen);
      const result = edit(text, () => ({ kind: 'A', spec: after }));
      expect(read(result).toJS()).toEqual({ kind: 'A', spec: after });
      expect(result.replaceAll(chosen.end, '')).not.toMatch(/[\r\n]/);
    }),
    SEEDED,
  );
});
