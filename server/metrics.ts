import { Counter, Registry } from 'prom-client';

const registry = new Registry();

const changes = new Counter({
  name: 'nodedeck_changes_total',
  help: 'Changes that were sent to be applied, by outcome.',
  labelNames: ['outcome'],
  registers: [registry],
});
for (const outcome of ['applied', 'refused', 'failed']) changes.inc({ outcome }, 0);

const steps = new Counter({
  name: 'nodedeck_operation_steps_total',
  help: 'Steps of operations that this replica has finished, skipped or halted.',
  labelNames: ['outcome'],
  registers: [registry],
});
for (const outcome of ['done', 'skipped', 'halted']) steps.inc({ outcome }, 0);

const proposals = new Counter({
  name: 'nodedeck_proposals_total',
  help: 'Pull requests that this replica has opened.',
  registers: [registry],
});

export const metrics = { registry, changes, steps, proposals };
