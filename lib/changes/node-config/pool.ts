import { merge } from '@/lib/changes/merge';
import { emptyPlan, refusedPlan, type Plan } from '@/lib/changes/plan';
import { Draft } from '@/lib/kube/draft';
import type { IntOrPercent } from '@/lib/kube/int-or-percent';
import type { KubeObject } from '@/lib/kube/object';
import { isPaused, maxUnavailableOf, nodesAtOnce, targetOf } from '@/lib/mco/pool';
import { describeClashes } from './describe';
import { addReboots, nodesIn, type McoScene } from './reboots';
import type { ConfigurePool } from './schemas';

function maxUnavailableProblem(
  value: IntOrPercent | null,
  pool: KubeObject,
  nodes: number,
): string | undefined {
  if (value === null) return undefined;
  if (/^0%?$/.test(String(value))) return 'The operator reads 0 as 1. To stop updates, pause the pool.';
  if (typeof value === 'number' ? !Number.isInteger(value) || value < 0 : !/^(\d\d?|100)%$/.test(value))
    return 'Give a whole number, or a percentage up to 100%.';
  const spare = Math.max(Math.floor((nodes - 1) / 2), 1);
  return pool.metadata.name === 'master' && nodesAtOnce(pool, nodes) > spare
    ? `With more than ${spare} of ${nodes} control plane nodes down, etcd loses its quorum. Give ${spare}.`
    : undefined;
}

export function planConfigurePool(change: ConfigurePool, scene: McoScene): Plan {
  const { pool: name, from, to } = change;
  const verb = to.paused === undefined ? 'Change' : to.paused ? 'Pause' : 'Resume';
  const title = `${verb} the pool ${name}`;
  const pool = scene.pools.find(({ metadata }) => metadata.name === name);
  if (!pool) return refusedPlan(title, { kind: 'gone', message: `There is no MachineConfigPool ${name}.` });

  const before = { paused: isPaused(pool), maxUnavailable: maxUnavailableOf(pool) };
  const { value: after, conflicts } = merge({
    opened: { ...before, ...from },
    mine: { ...before, ...to },
    theirs: before,
  });
  const plan = emptyPlan(title, `${verb}d the pool ${name}`);
  if (conflicts.length > 0)
    return { ...plan, conflicts: describeClashes('', conflicts), override: { ...change, from: before } };

  const draft = new Draft([pool]);
  const text = (value: unknown): string =>
    typeof value === 'boolean' ? (value ? 'yes' : 'no') : String(value ?? '1 (default)');
  for (const field of (['paused', 'maxUnavailable'] as const).filter((key) => before[key] !== after[key])) {
    draft.set(pool, ['spec', field], after[field] ?? undefined, field);
    plan.fields.push({
      label: field === 'paused' ? 'Paused' : field,
      before: text(before[field]),
      after: text(after[field]),
    });
  }
  const [next = pool] = draft.objects;
  const nodes = nodesIn(scene, pool);
  const problem =
    before.maxUnavailable !== after.maxUnavailable &&
    maxUnavailableProblem(after.maxUnavailable, next, nodes.length);
  if (problem) return { ...plan, blockers: [{ kind: 'invalid', field: 'maxUnavailable', message: problem }] };

  if (after.paused && !before.paused)
    plan.notes.push({
      kind: 'pool-pause',
      message:
        'Nodes that are updating finish. No other starts, for upgrades either, until the pool is resumed.',
    });
  if (!after.paused)
    addReboots(
      plan,
      scene,
      next,
      nodes.filter(({ node }) => node.daemon?.desired !== targetOf(pool)),
    );
  plan.writes = draft.revisions.map((revision) => ({ ...revision, on: 'workload', commits: true }));
  return plan;
}
