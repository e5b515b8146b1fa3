import { standingMachines } from '@/lib/capi/group';
import { restartTimeOf, setRestartTime } from '@/lib/capi/rollout';
import type { ClusterSnapshot } from '@/lib/capi/snapshot';
import { groupSubject } from '@/lib/features/groups/findings';
import { note, warning } from '@/lib/plan/finding';
import { isBlocked } from '@/lib/plan/plan';
import type { Proposal } from '@/lib/plan/proposal';
import { orderedWrites } from '@/lib/plan/write';
import { beginAction, draftEditor, missingTemplateBlockers } from './action';
import { restartRow } from './describe';
import type { RestartRollout } from './schemas';

const millisecondsOf = (time: string | undefined): number => Date.parse(time ?? '') || 0;

/**
 * A time after the creation of every machine, by the API server's clock. The operator's clock is only trusted while it
 * is not ahead, or the restart would wait for it. Kubernetes keeps whole seconds.
 */
export function restartTime(
  askedAt: string | undefined,
  creationTimes: (string | undefined)[],
  now: number,
): string {
  const asked = millisecondsOf(askedAt);
  const time = Math.max(
    asked <= now ? asked : 0,
    ...creationTimes.map((created) => millisecondsOf(created) + 1000),
  );
  return new Date(time).toISOString().replace(/\.\d+Z$/, 'Z');
}

export function planRestart(change: RestartRollout, snapshot: ClusterSnapshot, now: number): Proposal {
  const { proposal, scope } = beginAction(change, snapshot);
  if (!scope) return proposal;

  const creationTimes = standingMachines(scope.group, snapshot.machines).map(({ createdAt }) => createdAt);
  const [before, after] = [restartTimeOf(scope), restartTime(change.at, creationTimes, now)];
  const scheduled = millisecondsOf(before) > Math.max(now, millisecondsOf(after));
  if (!scheduled && millisecondsOf(before) >= millisecondsOf(after)) return proposal;

  const { plan, summary } = proposal;
  const subjects = [groupSubject(scope.group)];
  const editor = draftEditor(snapshot, scope.group, plan);
  setRestartTime(editor, after);
  summary.fields.push(restartRow(before, after));
  plan.findings.push(...missingTemplateBlockers(scope, snapshot), note('restart', subjects, {}));
  if (before && scheduled) plan.findings.push(warning('scheduled', subjects, { at: before }));
  if (!isBlocked(plan)) plan.writes = orderedWrites(editor.draft.revisions, () => true);
  return proposal;
}
