/** Lets a Machine's deletion go on past a step at which it waits. */
import { SKIP_DRAIN, SKIP_VOLUME_WAIT } from '@/lib/capi/deletion';
import { toMachine } from '@/lib/capi/machine';
import { emptyPlan, refusedPlan, type Plan } from '@/lib/changes/plan';
import type { KubeObject } from '@/lib/kube/object';
import { valueAt, withValue } from '@/lib/kube/path';
import { COSTS } from './costs';
import type { RemedyChange } from './schemas';

const SKIPS = {
  'skip-drain': {
    step: 'drain',
    annotation: SKIP_DRAIN,
    cost: COSTS.skipDrain,
    tick: 'with its pods still on it',
  },
  'skip-volume-wait': {
    step: 'volume wait',
    annotation: SKIP_VOLUME_WAIT,
    cost: COSTS.skipVolumeWait,
    tick: 'with its volumes still attached',
  },
};

const VOLUMES_NEXT = 'If those pods have volumes attached, the deletion waits for them next.';

export function planSkipStep(
  { type, machine: name }: Extract<RemedyChange, { machine: string }>,
  object: KubeObject | undefined,
  cluster: KubeObject | undefined,
): Plan {
  const { step, annotation, cost, tick } = SKIPS[type];
  const plan = emptyPlan(`Skip the ${step} of ${name}`, `Skipping the ${step} of ${name}`);
  const refuse = (kind: string, message: string): Plan => refusedPlan(plan.title, { kind, message });
  const machine = object && toMachine(object);
  if (!object || !machine || !cluster || machine.cluster !== cluster.metadata.name)
    return refuse('gone', `This cluster has no Machine ${name}, or no longer does.`);
  // The annotation would lie in wait, and surprise whoever deletes the machine one day.
  if (!machine.deletedAt)
    return refuse('not-deleting', `${name} is not being deleted, so it has no ${step} to skip.`);
  if (object.metadata.annotations?.[annotation] !== undefined) return plan;

  const after = withValue(object, ['metadata', 'annotations', annotation], 'true');
  const paused =
    valueAt(cluster, ['spec', 'paused']) === true ? 'Cluster' : machine.unsettled?.paused && 'Machine';
  const drains = type === 'skip-drain';
  return {
    ...plan,
    fields: [{ label: `Deletion of ${name}`, before: `with ${step}`, after: `without ${step}` }],
    writes: [{ on: 'management', before: object, after, origins: [], commits: true }],
    warnings: [
      { kind: type, message: cost },
      ...(paused
        ? [{ kind: 'paused', message: `Nothing happens until the ${paused} is no longer paused.` }]
        : []),
    ],
    notes: drains ? [{ kind: 'volumes-next', message: VOLUMES_NEXT }] : [],
    tick: `Destroy ${name} ${tick}`,
    disrupts: drains && machine.nodeName ? [{ node: machine.nodeName, how: 'remove' }] : undefined,
  };
}
