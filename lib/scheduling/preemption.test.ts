import { expect, test } from 'vitest';
import { budgetFinder, toBudget } from '@/lib/kube/budgets';
import { toPod } from '@/lib/kube/pod';
import { node, object, pod, schedulerOf } from '@/testing/scheduling/objects';
import { preempt } from './preemption';

test.each(['Running', 'Pending'])('a budget turns preemption away from a %s pod', (phase) => {
  const labels = { app: 'db' };
  const scheduler = schedulerOf([
    node('a'),
    node('b'),
    pod('db', { nodeName: 'a', cpu: '4', priority: 0, labels, status: { phase } }),
    pod('web', { nodeName: 'b', cpu: '4', priority: 10 }),
  ]);
  const spec = { minAvailable: 1, selector: { matchLabels: labels } };
  const budget = object('policy/v1', 'PodDisruptionBudget', { name: 'db', namespace: 'shop' }, { spec });
  const urgent = toPod(pod('urgent', { cpu: '4', priority: 20 }));
  expect(preempt(urgent, scheduler)?.node).toBe('a');
  expect(preempt(urgent, scheduler, { budgetsOf: budgetFinder([toBudget(budget)]) })?.node).toBe('b');
});
