import { expect, test } from 'vitest';
import { toMachine } from '@/lib/capi/machine';
import { toNode } from '@/lib/kube/node';
import { machine, node } from '@/testing/diagnosis';
import { accountant } from './identity';
import { nodeSetOf } from '@/lib/capi/node-roster';

test.each([
  ['its name', { status: { nodeRef: { name: 'web-1' } } }, { type: 'machine', name: 'web-1' }],
  ['its provider ID alone', { spec: { providerID: 'vsphere://1' } }, { type: 'machine', name: 'web-1' }],
  ['no provider ID yet', {}, { type: 'joining-machine' }],
  ['another provider ID', { spec: { providerID: 'vsphere://2' } }, undefined],
])('a node beside a Machine that has %s', (_, patch, owner) => {
  const subject = toNode(node());
  expect(accountant([], [toMachine(machine(patch))], nodeSetOf([subject]))(subject)).toEqual(owner);
});
