import { expect, test } from 'vitest';
import { settingsWith } from '@/testing/settings';
import { describeSetting, describeSettings } from './describe';

test('a script that keeps its length still shows as edited', () => {
  const [before, after] = ['echo a\n', 'echo b\n'].map((startupScript) => settingsWith({ startupScript }));
  expect(describeSetting('startupScript', before, after)).toEqual([
    { label: 'Start-up script', before: '1 line', after: '1 line (edited)' },
  ]);
});

test('a value that is not set shows its default, where it has one', () => {
  expect(describeSettings(settingsWith(), settingsWith({ nodeDeletionTimeout: 300, maxRetry: 2 }))).toEqual([
    { label: 'nodeDeletionTimeout', before: '10s (default)', after: '5m' },
    { label: 'maxRetry', before: 'not set', after: '2' },
  ]);
});

test('an override that was written by hand shows as it stands', () => {
  const before = settingsWith({ overrides: ['labels', '/template/numCPUs'] });
  expect(describeSetting('overrides', before, settingsWith())).toMatchObject([
    { before: 'yes, except labels and numCPUs', after: 'no' },
  ]);
});
