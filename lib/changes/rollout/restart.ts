import { standingMachines } from '@/lib/capi/group';
import { restartTimeOf, setRestartTime } from '@/lib/capi/rollout';
import type { ClusterSnapshot } from '@/lib/capi/snapshot';
import { emptyPlan, orderedWrites, type Plan } from '@/lib/changes/plan';
import { beginAction, draftEditor, missingTemplateBlockers } from './action';
import type { RestartRollout } from './schemas';

const millisecondsOf = (time: string | undefined): number => Date.parse(time ?? '') || 0;

/**
 * A time after the birth of every machine, by the API server's clock. The operator's clock is only trusted while it
 * is not ahead, or the restart would wait for it. Kubernetes keeps whole seconds.
 */
export function restartTime(
  askedAt: string | undefined,
  births: (string | undefined)[],
  now: number,
): string {
  const asked = millisecondsOf(askedAt);
  const time = Math.max(asked <= now ? asked : 0, ...births.map((birth) => millisecondsOf(birth) + 1000));
  return new Date(time).toISOString().replace(/\.\d+Z$/, 'Z');
}

export function planRestart(change: RestartRollout, snapshot: ClusterSnapshot, now: number): Plan {
  const { name } = change.group;
  const plan = emptyPlan(`Restart the rollout of ${name}`, `Restarting the rollout of ${name}`);
  const scope = beginAction(plan, change, snapshot);
  if (!scope) return plan;

  const births = standingMachines(scope.group, snapshot.machines).map(({ createdAt }) => createdAt);
  const [before, after] = [restartTimeOf(scope), restartTime(change.at, births, now)];
  const scheduled = millisecondsOf(before) > Math.max(now, millisecondsOf(after));
  if (!scheduled && millisecondsOf(before) >= millisecondsOf(after)) return plan;

  const editor = draftEditor(snapshot, scope.group, plan);
  setRestartTime(editor, after);
  plan.fields.push({ label: 'Replace machines older than', before: before ?? 'not set', after });
  plan.blockers.push(...missingTemplateBlockers(scope, snapshot));
  plan.notes.push({ kind: 'restart', message: 'The new machines are made from the same templates.' });
  if (scheduled)
    plan.warnings.push({
      kind: 'scheduled',
      message: `This cancels the restart that was set for ${before}.`,
    });
  if (plan.blockers.length === 0) plan.writes = orderedWrites(editor.draft.revisions, () => true);
  return plan;
}
