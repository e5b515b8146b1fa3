import { expect, it } from 'vitest';
import { restoredVariables, withoutSecrets } from './secret-variables';

const recorded = (variables: Record<string, unknown>) =>
  withoutSecrets({ version: null, failureDomain: null, variables });

it.each<[string, unknown]>([
  ['numCPUs', 4],
  ['image', '/dc/vm/Ubuntu 24.04 (kube v1.34.3)'],
  ['worker', { flavor: 'm1.large', disks: [{ sizeGiB: 50 }], spot: true }],
])('records %s', (name, value) => {
  expect(recorded({ [name]: value }).variables).toEqual({ [name]: value });
});

it.each<[string, unknown]>([
  ['rootPassword', 'hunter2'],
  ['preKubeadmCommands', ['echo hunter2']],
  ['setup', '#!/bin/sh\necho hunter2'],
  ['proxy', 'http://user:hunter2@proxy:3128'],
  ['registry', { mirrors: [{ token: 'hunter2' }] }],
  ['env', [{ name: 'API_TOKEN', value: 'hunter2' }]],
])('records only the name of %s', (name, value) => {
  expect(recorded({ [name]: value })).toEqual({
    version: null,
    failureDomain: null,
    variables: {},
    withheld: [name],
  });
});

it('restores what was recorded, drops what came since, and leaves what was withheld', () => {
  const blueprint = recorded({ numCPUs: 2, rootPassword: 'old' });
  expect(restoredVariables(blueprint, { numCPUs: 8, gpus: 1, rootPassword: 'new' })).toEqual({
    numCPUs: 2,
    rootPassword: 'new',
  });
});
