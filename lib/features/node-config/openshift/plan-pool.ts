import { merge } from '@/lib/plan/merge';
import { blocker, note, type Finding } from '@/lib/plan/finding';
import { action, propose, type Proposal } from '@/lib/plan/proposal';
import { objectSubject, subjectFor } from '@/lib/plan/subject';
import { MACHINE_CONFIG_POOL } from '@/lib/kube/machine-config-operator';
import { Draft } from '@/lib/kube/draft';
import type { IntOrPercent } from '@/lib/kube/int-or-percent';
import type { KubeObject } from '@/lib/kube/object';
import { isPaused, maxUnavailableOf, nodesAtOnce, targetOf } from './pool';
import { describeConflicts } from '@/lib/features/node-config/describe';
import { addReboots, nodesIn, type OperatorState } from './reboots';
import type { ConfigurePool } from '@/lib/features/node-config/schemas';

function checkMaxUnavailable(
  value: IntOrPercent | null,
  pool: KubeObject,
  nodes: number,
): Finding | undefined {
  if (value === null) return undefined;
  const [subjects, place] = [[objectSubject(pool)], { field: 'maxUnavailable' }];
  if (/^0%?$/.test(String(value))) return blocker('invalid/pool-max-unavailable-zero', subjects, {}, place);
  if (typeof value === 'number' ? !Number.isInteger(value) || value < 0 : !/^(\d\d?|100)%$/.test(value))
    return blocker('invalid/pool-max-unavailable', subjects, {}, place);
  const mayBeDown = Math.max(Math.floor((nodes - 1) / 2), 1);
  return pool.metadata.name === 'master' && nodesAtOnce(pool, nodes) > mayBeDown
    ? blocker('invalid/pool-quorum', subjects, { mayBeDown, nodes }, place)
    : undefined;
}

export function planConfigurePool(change: ConfigurePool, state: OperatorState): Proposal<ConfigurePool> {
  const { pool: name, from, to } = change;
  const subjects = [subjectFor(MACHINE_CONFIG_POOL.kind, { name })];
  const asked = action('configure-pool', subjects, { paused: to.paused });
  const pool = state.pools.find(({ metadata }) => metadata.name === name);
  if (!pool) return propose(asked, [blocker('gone/pool', subjects, {})]);

  const before = { paused: isPaused(pool), maxUnavailable: maxUnavailableOf(pool) };
  const { value: after, conflicts } = merge({
    opened: { ...before, ...from },
    mine: { ...before, ...to },
    theirs: before,
  });
  const proposal = propose<ConfigurePool>(asked);
  const { plan, summary, alternatives } = proposal;
  if (conflicts.length > 0) {
    plan.conflicts = describeConflicts('', conflicts);
    alternatives.override = { ...change, from: before };
    return proposal;
  }

  const draft = new Draft([pool]);
  const text = (value: unknown): string =>
    typeof value === 'boolean' ? (value ? 'yes' : 'no') : String(value ?? '1 (default)');
  for (const field of (['paused', 'maxUnavailable'] as const).filter((key) => before[key] !== after[key])) {
    draft.set(pool, ['spec', field], after[field] ?? undefined, field);
    summary.fields.push({
      label: field === 'paused' ? 'Paused' : field,
      before: text(before[field]),
      after: text(after[field]),
    });
  }
  const [next = pool] = draft.objects;
  const nodes = nodesIn(state, pool);
  const refusal =
    before.maxUnavailable !== after.maxUnavailable &&
    checkMaxUnavailable(after.maxUnavailable, next, nodes.length);
  if (refusal) {
    plan.findings.push(refusal);
    return proposal;
  }

  if (after.paused && !before.paused) plan.findings.push(note('pool-pause', subjects, {}));
  if (!after.paused)
    addReboots(
      proposal,
      state,
      next,
      nodes.filter(({ node }) => node.daemon?.desired !== targetOf(pool)),
    );
  plan.writes = draft.revisions.map((revision) => ({ ...revision, on: 'workload', commits: true }));
  return proposal;
}
