import { expect, it } from 'vitest';
import { parse } from 'yaml';
import { formatYaml, lineOfPath, parseYaml } from './yaml';

it('reads a file from Windows like any other', () => {
  expect(parseYaml('\uFEFFa: |\r\n  one\r\n  two\r\n')).toEqual({ value: { a: 'one\ntwo\n' } });
});

it('tells no content from null', () => {
  expect(parseYaml('# nothing\n')).toEqual({ value: undefined });
  expect(parseYaml('null')).toEqual({ value: null });
});

it('resolves aliases and merges, and leaves dates as text', () => {
  expect(parseYaml('a: &a {x: 2026-01-01}\nb: {<<: *a}')).toEqual({
    value: { a: { x: '2026-01-01' }, b: { x: '2026-01-01' } },
  });
});

const manyAliases = [
  'a0: &a0 [x]',
  ...Array.from({ length: 9 }, (_, n) => `a${n + 1}: &a${n + 1} [${`*a${n},`.repeat(9)}]`),
];

it.each([
  ['a: 1\na: 2', 2, 'twice'],
  ['a:\n\tb: 1', 2, 'spaces'],
  ['a: 1\n---\nb: 2', 2, 'second document'],
  ['a: 1\nmode: 0644', 2, 'octal'],
  ['a: 9007199254740993', 1, 'cannot be stored'],
  ['a: .inf', 1, 'cannot be stored'],
  ['a: 1\nhost: *.example.com', 2, 'Quote text'],
  ['a: !!binary aGk=', 1, 'tag'],
  ['&a [*a]', 1, 'levels deep'],
  [manyAliases.join('\n'), 1, 'alias'],
])('refuses %j', (text, line, cause) => {
  expect(parseYaml(text)).toEqual({ problem: { line, message: expect.stringContaining(cause) } });
});

it('refuses a long list of tiny values before it builds them', () => {
  expect(parseYaml('- 1\n'.repeat(700_000))).toMatchObject({
    problem: { message: expect.stringContaining('too many values') },
  });
});

it('refuses what is too long or too deep', () => {
  expect(parseYaml('a'.repeat(3e6 + 1))).toMatchObject({
    problem: { message: expect.stringContaining('3 MB') },
  });
  expect(parseYaml('['.repeat(200) + ']'.repeat(200))).toMatchObject({
    problem: { message: expect.stringContaining('deep') },
  });
  expect(parseYaml('['.repeat(20_000))).toHaveProperty('problem');
  expect(parseYaml(`a: &a x\nb: [${'*a,'.repeat(101)}]`)).toMatchObject({
    problem: { line: 2, message: expect.stringContaining('100 aliases') },
  });
});

it('writes text so that YAML 1.1 reads it as text too', () => {
  const value = { on: ['on', 'no', 'y', '1:30', '0644', '0o644', '1_000', '2026-01-01', '~'] };
  expect(parse(formatYaml(value), { version: '1.1' })).toEqual(value);
  expect(parseYaml(formatYaml(value))).toEqual({ value });
});

it('finds the line of a field, or of its nearest parent', () => {
  const text = '# note\nspec:\n  files:\n    - path: a\n    - path: b\n      mode: x\n';
  expect(lineOfPath(text, ['spec', 'files', 1, 'mode'])).toBe(6);
  expect(lineOfPath(text, ['spec', 'files', 0, 'mode'])).toBe(4);
  expect(lineOfPath(text, ['status'])).toBe(2);
});
