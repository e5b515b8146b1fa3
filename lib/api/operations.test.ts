import { expect, test } from 'vitest';
import { parseClusterKey } from '@/lib/kube/cluster-ref';
import { consentsOf } from './operations';

const LOSS = 'I accept that 1 pod loses its local data.';

/** Each step is a cluster, a group and the words of its consent. */
function messagesOf(...steps) {
  const outline = steps.map(([cluster, group], index) => ({
    index,
    group,
    cluster: parseClusterKey(cluster),
  }));
  const reviews = steps.map(([, , message], index) => ({
    index,
    review: { consents: message ? [{ kind: 'loses/local-data', subjects: [], message }] : [] },
  }));
  return consentsOf({ steps: outline }, reviews).consents.map(({ message }) => message);
}

test.each([
  ['one step', [['a/a', 'web', LOSS]], 'web'],
  ['a step without a group', [['a/a', null, LOSS]], 'a/a'],
  [
    'one step in a fleet',
    [
      ['a/a', 'web', LOSS],
      ['b/b', 'web'],
    ],
    'web in a/a',
  ],
  [
    'two groups of one cluster in a fleet',
    [
      ['a/a', 'infra', LOSS],
      ['a/a', 'web', LOSS],
      ['b/b', 'web'],
    ],
    'each of 2 steps: infra in a/a and web in a/a',
  ],
  [
    'two rounds of one group',
    [
      ['a/a', 'web', LOSS],
      ['a/a', 'web', LOSS],
    ],
    'each of 2 steps: web',
  ],
])('a consent says how often and where its loss happens: %s', (_, steps, place) => {
  expect(messagesOf(...steps)).toEqual([`${LOSS} This is for ${place}.`]);
});

test('consents that read differently are given one by one', () => {
  expect(messagesOf(['a/a', 'infra', LOSS], ['a/a', 'web', 'I accept another loss.'])).toHaveLength(2);
});
