import { expect, test } from 'vitest';
import { repositoryText, tokenText, withTokens } from './repositories';

const read = (repositories, tokens) =>
  withTokens(
    repositories.map((text) => repositoryText.parse(text)),
    tokens.map((text) => tokenText.parse(text)),
  );

test('each repository gets the token with the longest scope', () => {
  expect(
    read(
      [
        '"https://github.com/team/a.git/"',
        'https://github.com/other/b',
        'Forgejo = https://git.example.com/team/c',
      ],
      ['github.com=one', 'https://github.com/team=two==', 'git.example.com=three'],
    ),
  ).toEqual([
    { forge: 'github', url: 'https://github.com/team/a', token: 'two==' },
    { forge: 'github', url: 'https://github.com/other/b', token: 'one' },
    { forge: 'gitea', url: 'https://git.example.com/team/c', token: 'three' },
  ]);
  expect(read(['https://gitlab.com/a/b/c'], ['glpat-x.01.y='])).toMatchObject([{ token: 'glpat-x.01.y=' }]);
});

test.each([
  [['https://github.com/a/b', 'https://gitlab.com/a/b'], 'There is no token for github.com/a/b'],
  [['https://git.example.com/a/b'], 'which forge'],
  [['gitea=http://git.example.com/a/b'], 'https:// address'],
  [['git@github.com:a/b.git'], 'https:// address'],
  [['https://me:secret@github.com/a/b'], 'must not hold'],
])('%j is refused, and no secret is repeated', (repositories, words) => {
  expect(() => read(repositories, ['secret'])).toThrow(words);
  expect(() => read(repositories, ['secret'])).not.toThrow('secret');
});
