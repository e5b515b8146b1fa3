import { expect, test } from 'vitest';
import { reviewMarkdown } from './review-markdown';

const reviewWith = (text, times = 1) => ({
  blockers: [],
  warnings: Array(times).fill({ severity: 'warning', message: text }),
  apiServerWarnings: [],
  notes: [{ message: text }],
  fields: Array(times).fill({ label: text, before: text, after: text }),
  foresight: { headline: 'Adds 1 machine.', context: [], predictions: [] },
  dryRun: { verdict: 'passed' },
  writeCount: 1,
  diff: text,
});
const outsideCode = (markdown) =>
  markdown.replace(/^(`{3,})[^]*?^\1$/gm, '').replace(/(?<!\\)(`+).+?\1/g, '');

test.each([
  '@team',
  'closes #12',
  'a\n/merge',
  '/approve',
  '```\n@team\n```',
  '<img src=x>',
  '[a](https://example.com)',
  '`` @team',
])('%j stays text', (text) => {
  const markdown = reviewMarkdown(reviewWith(text), { title: text, proposal: { by: text, reason: text } });
  expect(markdown).toContain(`text\n${text}\n`);
  expect(outsideCode(markdown)).not.toMatch(/@|#\d|\/(merge|approve)|(?<!\\)<img|https:/);
});

test('a long review fits a comment on GitHub', () => {
  expect(
    reviewMarkdown(reviewWith('word '.repeat(30_000), 500), { title: 'A', diff: true }).length,
  ).toBeLessThan(65_536);
});
