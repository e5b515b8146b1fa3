import { expect, test } from 'vitest';
import { condition, core } from '@/testing/diagnosis';
import { standingOf } from './health-check';

const stopped = core('MachineHealthCheck', 'web', {
  status: { expectedMachines: 5, currentHealthy: 2, conditions: [condition('RemediationAllowed', 'False')] },
});
const check = (maxUnhealthy: number) => ({
  name: 'web',
  conditions: [],
  startupTimeout: null,
  maxUnhealthy,
  unhealthyRange: null,
});

test('repair is no longer called suspended once the limit has been raised', () => {
  expect(standingOf(stopped, check(2)).suspended).toContain('3 unhealthy exceeds the limit of 2');
  expect(standingOf(stopped, check(3)).suspended).toBeUndefined();
});
