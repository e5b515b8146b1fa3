import { expect, test } from 'vitest';
import { is } from '@/testing/placement-rules';
import { withPin } from './pin';

const [onWeb, onGpu, ssd] = [is('pool', 'web'), is('pool', 'gpu'), is('disk', 'ssd')];
const [forGpu, own] = ['gpu', 'own'].map((key) => ({ key, operator: 'Exists' }));
const web = { term: [onWeb], tolerations: [] };
const gpu = { term: [onGpu], tolerations: [forGpu] };
const unlabelled = { term: [], tolerations: [] };

test.each([
  ['adds the first pin', [], [], gpu, [[onGpu]], [forGpu]],
  ['leaves a term that is no pin', [[ssd]], [], web, [[ssd], [onWeb]], []],
  ['moves a pin, and drops what only it needed', [[onGpu]], [forGpu, own], web, [[onWeb]], [own]],
  ['keeps the rest of a pinned term', [[onWeb, ssd]], [], gpu, [[onGpu, ssd]], [forGpu]],
  ['makes one pin of two', [[onWeb], [onGpu]], [forGpu], gpu, [[onGpu]], [forGpu]],
])('Pin to group %s', (_, required, tolerations, pin, terms, tolerated) => {
  expect(withPin({ required, tolerations }, pin, [unlabelled, web, gpu])).toEqual({
    required: terms,
    tolerations: tolerated,
  });
});
