import { expect, test } from 'vitest';
import { blocksUpTo, blocksWith } from './search';

const web = [{ name: 'web-7c9d4-x2k8p', namespace: 'shop', node: 'pool-a.corp', status: 'CrashLoopBackOff' }];
const etcd = [{ name: 'member-0', namespace: 'data', status: 'Init:0/1', owner: { name: 'orders' } }];

test.each([
  ['b-7c9d4-x', [web]],
  ['shop/web', [web]],
  ['-a.co', [web]],
  ['crashloop', [web]],
  ['init:0/1', [etcd]],
  ['orders', [etcd]],
  ['-', [web, etcd]],
  ['web-0', []],
])('%s keeps the blocks that may have it', (needle, blocks) => {
  expect(blocksWith(needle, [web, etcd])).toEqual(blocks);
});

test.each([
  [1, 1],
  [2, 1],
  [3, 3],
  [4, 4],
  [9, 4],
])('the first %i pods lie in %i blocks', (amount, needed) => {
  const blocks = [[...web, ...etcd], [], web, etcd];
  expect(blocksUpTo(amount, blocks)).toEqual(blocks.slice(0, needed));
});
