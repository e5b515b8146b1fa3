import { expect, test } from 'vitest';
import { blocksWith } from './search';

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
