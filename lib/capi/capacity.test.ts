import { expect, test } from 'vitest';
import { factsOf, group } from '@/testing/diagnosis';
import { machineSize } from './capacity';

const PREFIX = 'capacity.cluster-autoscaler.kubernetes.io';
const annotations = { [`${PREFIX}/cpu`]: '2', [`${PREFIX}/memory`]: '1Ki' };
const workers = factsOf([group({ metadata: { annotations } })]).groups.filter(
  ({ role }) => role === 'worker',
);

test.each([
  [undefined, { cpus: 2, memoryBytes: 1024 }],
  [{ cpus: 8 }, { cpus: 8, memoryBytes: 1024 }],
  [
    { cpus: 8, memoryBytes: 4096 },
    { cpus: 8, memoryBytes: 4096 },
  ],
])('annotations fill in only what the template %j leaves open', (template, size) => {
  expect(workers.map((each) => machineSize(each, template))).toEqual([size]);
});
