import { expect, test } from 'vitest';
import { blocker, inContext } from '@/lib/plan/finding';
import { publicKind } from '@/lib/plan/kinds';
import { describeFinding, WORDINGS } from './wording';

// The compiler cannot see this: one feature's sentence would silently stand for the other's.
test.each(['findings', 'consents', 'actions', 'options'])('no two features share a kind of %s', (table) => {
  const kinds = Object.values(WORDINGS).flatMap((wording) => Object.keys(wording[table] ?? {}));
  expect(kinds).not.toEqual([]);
  expect(kinds.filter((kind, index) => kinds.indexOf(kind) !== index)).toEqual([]);
});

test('a finding that is shown outside its form begins with its group and field', () => {
  const finding = blocker('invalid', [], { problem: 'Enter a number.' });
  expect(describeFinding(finding)).toBe('Enter a number.');
  expect(describeFinding(inContext(['default'], inContext(['CPU'], finding)))).toBe(
    'default, CPU: Enter a number.',
  );
});

test('scripts see a kind without its cause', () => {
  expect(['invalid/even-etcd-members', 'gitops'].map(publicKind)).toEqual(['invalid', 'gitops']);
});
