import { expect, test } from 'vitest';
import { typedTaintSchema } from './taint-rules';

const read = (key: string, value = '') =>
  typedTaintSchema.safeParse({ key, value, effect: 'NoSchedule', propagation: 'Always' });

test.each(['dedicated=batch:NoExecute', ' "dedicated = batch : noexecute" '])(
  '%j in the key fills the other fields',
  (text) => {
    expect(read(text).data).toEqual({
      key: 'dedicated',
      value: 'batch',
      effect: 'NoExecute',
      propagation: 'Always',
    });
  },
);

test.each([
  ['', '', 'key'],
  ['node.kubernetes.io/not-ready', '', 'key'],
  ['node-role.kubernetes.io/control-plane', '', 'key'],
  ['two words', '', 'key'],
  ['a=b:Never', '', 'key'],
  ['a', 'not valid', 'value'],
])('key %j with value %j is refused at the %s', (key, value, field) => {
  expect(read(key, value).error?.issues).toMatchObject([{ path: [field] }]);
});

test('a value keeps none of the quotes that it was pasted with', () => {
  expect(read('dedicated', ' "gpu" ').data?.value).toBe('gpu');
});
