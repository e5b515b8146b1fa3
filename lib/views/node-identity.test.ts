import { expect, test } from 'vitest';
import { toMachine } from '@/lib/capi/machine';
import { toNode } from '@/lib/kube/node';
import { machine, node } from '@/testing/diagnosis';
import { accountant } from './node-identity';
import { nodeSetOf } from './node-roster';

test.each([
  ['its name', { status: { nodeRef: { name: 'web-1' } } }, 'it belongs to the Machine web-1'],
  ['its provider ID alone', { spec: { providerID: 'vsphere://1' } }, 'it belongs to the Machine web-1'],
  ['no provider ID yet', {}, 'it may still be joining'],
  ['another provider ID', { spec: { providerID: 'vsphere://2' } }, undefined],
])('S22: a node beside a Machine that has %s', (_, patch, account) => {
  const subject = toNode(node());
  expect(accountant([], [toMachine(machine(patch))], nodeSetOf([subject]))(subject)).toBe(account);
});
