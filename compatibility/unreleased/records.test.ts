import { expect, test } from 'vitest';
import { releasedObjects } from '@/compatibility/records';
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
