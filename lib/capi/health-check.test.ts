import { expect, test } from 'vitest';
import { condition, core } from '@/testing/diagnosis';
import { healthCheckStatusOf } from './health-check';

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
  expect(healthCheckStatusOf(stopped, check(2)).suspension).toEqual({ unhealthy: 3, limit: 2, range: null });
  expect(healthCheckStatusOf(stopped, check(3)).suspension).toBeUndefined();
});
