import { Counter, Registry } from 'prom-client';

function create(): { registry: Registry; changes: Counter<'outcome'> } {
  const registry = new Registry();
  const changes = new Counter({
    name: 'nodedeck_changes_total',
    help: 'Changes that were sent to be applied, by outcome.',
    labelNames: ['outcome'],
    registers: [registry],
  });
  for (const outcome of ['applied', 'refused', 'failed']) changes.inc({ outcome }, 0);
  return { registry, changes };
}

// An action counts and the CLI serves, and each has its own copy of this module.
const shared = globalThis as { nodedeckMetrics?: ReturnType<typeof create> };

export const metrics = (shared.nodedeckMetrics ??= create());
