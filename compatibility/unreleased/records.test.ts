import { expect, test } from 'vitest';
import { releasedObjects } from '@/compatibility/records';
import { readStored } from '@/lib/base/stored';
import { hasComeTrue, PROPOSAL } from '@/lib/features/git/record';
import { planRollBack } from '@/lib/features/operations/planning/roll-back';
import { currentSteps } from '@/lib/features/operations/schedule';
import { readOperationKey } from '@/server/readers/operation-key';
import { decodeRecords } from '@/server/readers/operation-record';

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
