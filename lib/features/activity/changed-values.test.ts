import { expect, test } from 'vitest';
import { changedValues, formatChangedValue } from './changed-values';

const object = (kind, name, spec, apiVersion = 'cluster.x-k8s.io/v1beta2') => ({
  apiVersion,
  kind,
  metadata: { name },
  spec,
});
const write = (before, after) => ({ before, after, on: 'management', origins: [], commits: true });
const valuesOf = (...args) => changedValues(...args).map(formatChangedValue);

test.each([
  [{ replicas: 3 }, { replicas: 5 }, ['spec.replicas: 3 → 5']],
  [{}, { paused: true }, ['spec.paused: not set → true']],
  [{ version: 'v1.33.1' }, { version: 'v1.34.3' }, ['spec.version: v1.33.1 → v1.34.3']],
  [{ files: [{ content: 'old' }] }, { files: [{ content: 'hunter2' }] }, []],
  [{}, { preKubeadmCommands: ['login hunter2'] }, []],
  [{ password: 'hunter2' }, { password: 7 }, []],
  [{ topology: { variables: [{ value: 1234 }] } }, { topology: { variables: [{ value: 4321 }] } }, []],
])('from %j to %j, the record has %j', (before, after, values) => {
  expect(valuesOf([write(object('Cluster', 'a', before), object('Cluster', 'a', after))])).toEqual(values);
});

test('nothing is known about the fields of another resource', () => {
  const safe = (pin) => object('Safe', 'a', { pin }, 'example.com/v1');
  expect(valuesOf([write(safe(1234), safe(4321))])).toEqual([]);
});

test('a new template is compared with the one that it replaces', () => {
  const template = (name, numCPUs) =>
    object('VSphereMachineTemplate', name, { numCPUs }, 'infrastructure.cluster.x-k8s.io/v1beta2');
  const group = (name) => object('MachineDeployment', 'web', { infrastructureRef: { name } });
  const writes = [write(undefined, template('new', 8)), write(group('old'), group('new'))];
  expect(valuesOf(writes, [template('other', 2), template('old', 4)])).toEqual([
    'spec.numCPUs: 4 → 8',
    'spec.infrastructureRef.name: old → new',
  ]);
});
