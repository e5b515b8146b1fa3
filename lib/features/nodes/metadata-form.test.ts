import { expect, it } from 'vitest';
import { labelsFormSchema, taintsFormSchema } from './metadata-form';

it.each([
  ['disk', 'ssd'],
  [' disk\u200b ', '"ssd"'],
  ['disk=ssd', ''],
  ['disk = ssd', ''],
  ['disk: "ssd"', ''],
  ['"disk=ssd"', ''],
  ['ｄｉｓｋ＝ｓｓｄ', ''],
])('reads the label %j, %j', (key, value) => {
  const labels = [
    { key, value },
    { key: '', value: '' },
  ];
  expect(labelsFormSchema.parse({ labels })).toEqual({ labels: { disk: 'ssd' } });
});

it('reads a whole taint from the key', () => {
  expect(
    taintsFormSchema.parse({ taints: [{ key: ' team=a:noexecute', value: '', effect: 'NoSchedule' }] }),
  ).toEqual({
    taints: [{ key: 'team', value: 'a', effect: 'NoExecute' }],
  });
});

it('puts each problem at its row and field', () => {
  const taints = [
    ['a', ''],
    ['a', 'two words'],
    ['', 'b'],
    ['node.kubernetes.io/not-ready', ''],
  ].map(([key, value]) => ({ key, value, effect: 'NoSchedule' }));
  const issues = taintsFormSchema.safeParse({ taints }).error?.issues;
  expect(issues?.map(({ path, message }) => `${path.join('.')} ${message}`)).toEqual([
    expect.stringMatching(/^taints.1.key a:NoSchedule occurs twice/),
    expect.stringMatching(/^taints.1.value "two words" is not a valid value/),
    expect.stringMatching(/^taints.2.key Give a key/),
    expect.stringMatching(/^taints.3.key .* is reserved/),
  ]);
});
