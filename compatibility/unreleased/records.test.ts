import { expect, test } from 'vitest';
import { releasedObjects } from '@/compatibility/records';
import { readStored } from '@/lib/base/stored';
import { hasComeTrue, PROPOSAL } from '@/lib/features/git/record';
import { planRollBack } from '@/lib/features/operations/planning/roll-back';
import { currentSteps } from '@/lib/features/operations/schedule';
import { advance } from '@/lib/features/timeline/advance';
import { gapsIn } from '@/lib/features/timeline/coverage';
import { COVERAGE, TIMELINE } from '@/lib/features/timeline/record';
import { describeEntry } from '@/lib/features/timeline/wording';
import { readOperationKey } from '@/server/readers/operation-key';
import { decodeRecords } from '@/server/readers/operation-record';
import { timelineName, unpack } from '@/server/readers/timeline';

test('a stored operation verifies with its session secret, goes on at its next step, and can be rolled back', () => {
  const key = readOperationKey({ oidc: { sessionSecret: 'c'.repeat(32) } });
  const [{ operation, distrust }] = decodeRecords(releasedObjects('unreleased', 'operation'), key);
  expect(distrust).toBeUndefined();
  expect(currentSteps(operation)).toMatchObject([
    { group: { name: 'default' }, approval: 'needed', soakSeconds: 1 },
  ]);
  expect(planRollBack(operation).steps).toMatchObject([
    { change: { group: { name: 'infra' }, image: 'ubuntu-2404-kube-v1.34.3' } },
  ]);
});

test('a stored proposal still tells whether its change has reached the cluster', () => {
  const { outcomes, number } = readStored(
    PROPOSAL,
    releasedObjects('unreleased', 'proposal')[0].metadata.annotations,
  );
  expect(number).toBe(7);
  expect([2, 4].map((replicas) => hasComeTrue(outcomes[0], { metadata: {}, spec: { replicas } }))).toEqual([
    false,
    true,
  ]);
});

test('a stored timeline is found under its name, opens whole, and goes on where it stopped', () => {
  const [record, coverage] = releasedObjects('unreleased', 'timeline');
  expect(
    timelineName({ namespace: 'fleet', name: 'production' }, { kind: 'MachineDeployment', name: 'default' }),
  ).toBe(record.metadata.name);
  const timeline = unpack(TIMELINE, record);
  const next = {
    ...timeline.last,
    machines: { ...timeline.last.machines, 'default-c': { state: 'starting' } },
  };
  const messages = advance(timeline, next, {
    now: '2026-01-05T10:00:00.000Z',
    machines: [],
    deletedBy: new Map(),
  }).entries.map(describeEntry);
  expect(messages).toHaveLength(8);
  expect(messages.at(-1)).toContain('default-c was added in place of default-a');
  expect(gapsIn(unpack(COVERAGE, coverage), Date.parse('2026-01-05T09:20:30Z'))).toHaveLength(1);
});
