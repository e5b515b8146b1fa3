import { expect, test } from 'vitest';
import { group } from '@/testing/diagnosis';
import { counterOf } from './api';

test.each([
  { upToDateReplicas: 2 },
  { updatedReplicas: 2 },
  { updatedReplicas: 3, v1beta2: { upToDateReplicas: 2 } },
])('%j counts 2 machines as up to date', (status) => {
  expect(counterOf(group({ status }), 'upToDateReplicas')).toBe(2);
});
