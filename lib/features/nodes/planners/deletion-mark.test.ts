import { expect, test } from 'vitest';
import { isAcknowledged } from '@/lib/plan/acknowledgement';
import { markAcknowledgement, markWrites } from './deletion-mark';

const machine = (version, spec, status = {}, markedForDeletion = false) => ({
  markedForDeletion,
  object: {
    apiVersion: `cluster.x-k8s.io/${version}`,
    kind: 'Machine',
    metadata: { name: 'a', generation: 4 },
    spec,
    status,
  },
});

test.each([
  ['v1beta2', {}, { deletion: { nodeDeletionTimeoutSeconds: 11 } }],
  [
    'v1beta2',
    { deletion: { nodeDeletionTimeoutSeconds: 0 } },
    { deletion: { nodeDeletionTimeoutSeconds: 31_536_000 } },
  ],
  ['v1beta1', { nodeDeletionTimeout: '5m0s' }, { nodeDeletionTimeout: '5m1s' }],
])('in %s the mark changes the spec %j, and never shortens the timeout', (version, spec, after) => {
  expect(markWrites({ machine: machine(version, spec) }).map((write) => write.after.spec)).toEqual([after]);
});

const seen = (ready, upToDate) => ({
  observedGeneration: ready,
  conditions: [
    { type: 'Ready', observedGeneration: ready },
    { type: 'UpToDate', observedGeneration: upToDate },
  ],
});

test.each([
  ['a worker that is seen', 'v1beta2', 'worker', seen(5, 4), true],
  ['a worker whose timeout was put back since', 'v1beta2', 'worker', seen(6, 4), true],
  ['a worker that is not seen', 'v1beta2', 'worker', seen(4, 5), false],
  ['a member that only the core manager has seen', 'v1beta2', 'control-plane', seen(5, 4), false],
  ['a member that its control plane has seen', 'v1beta1', 'control-plane', { v1beta2: seen(4, 5) }, true],
  [
    'a machine with only the older conditions',
    'v1beta1',
    'worker',
    { ...seen(), observedGeneration: 5 },
    true,
  ],
])('the acknowledgement of %s', (_, version, role, status, expected) => {
  const marked = machine(version, {}, status);
  expect(isAcknowledged(markAcknowledgement({ machine: marked, group: { role } }), marked.object)).toBe(
    expected,
  );
});

test('a machine that has the mark is not written, and its present generation is awaited', () => {
  const marked = { machine: machine('v1beta2', {}, seen(4, 4), true), group: { role: 'worker' } };
  expect([markWrites(marked), markAcknowledgement(marked).generation]).toEqual([[], 4]);
});
