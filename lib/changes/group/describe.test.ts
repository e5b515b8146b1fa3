import { expect, test } from 'vitest';
import { readSettings } from '@/lib/capi/settings';
import { factsOf } from '@/testing/diagnosis';
import { describeSetting } from './describe';

test('a script that keeps its length still shows as edited', () => {
  const { groups, objects } = factsOf([]);
  const fields = groups
    .filter(({ role }) => role === 'worker')
    .flatMap((group) => {
      const withScript = (startupScript: string) => ({ ...readSettings({ group, objects }), startupScript });
      return describeSetting('startupScript', withScript('echo a\n'), withScript('echo b\n'));
    });
  expect(fields).toEqual([{ label: 'Start-up script', before: '1 line', after: '1 line (edited)' }]);
});
