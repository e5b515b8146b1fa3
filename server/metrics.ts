import { Counter, Registry } from 'prom-client';

const registry = new Registry();

const changes = new Counter({
  name: 'nodedeck_changes_total',
  help: 'Changes that were sent to be applied, by outcome.',
  labelNames: ['outcome'],
  registers: [registry],
});
for (const outcome of ['applied', 'refused', 'failed']) changes.inc({ outcome }, 0);

export const metrics = { registry, changes };
