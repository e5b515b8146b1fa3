import { standingMachines, type GroupId } from '@/lib/capi/group';
import type { ClusterSnapshot } from '@/lib/capi/snapshot';
import { groupSubject } from '@/lib/features/groups/findings';
import type { KubeObject } from '@/lib/kube/object';
import { consent } from '@/lib/plan/consent';
import { warning } from '@/lib/plan/finding';
import { isBlocked } from '@/lib/plan/plan';
import type { Proposal } from '@/lib/plan/proposal';
import { objectSubject } from '@/lib/plan/subject';
import { beginAction, missingTemplateBlockers } from './action';

/** Under OnDelete, deleting a Machine is what replaces it. `machineObjects` are the snapshot's Machines, whole. */
export function planReplaceOutdated(
  change: { type: 'replace-outdated'; group: GroupId },
  snapshot: ClusterSnapshot,
  machineObjects: KubeObject[],
): Proposal {
  const { proposal, scope } = beginAction(change, snapshot);
  if (!scope) return proposal;
  const { plan } = proposal;
  plan.findings.push(...missingTemplateBlockers(scope, snapshot));
  if (isBlocked(plan)) return proposal;

  const standing = standingMachines(scope.group, snapshot.machines);
  const outdated = new Set(standing.filter((machine) => machine.outdated).map(({ uid }) => uid));
  const readyLeft = standing.filter(({ uid, ready }) => ready && !outdated.has(uid)).length;
  const deleted = machineObjects.filter(({ metadata }) => outdated.has(metadata.uid ?? ''));
  plan.writes = deleted.map((before) => ({ on: 'management', before, origins: [], commits: true }));
  plan.findings.push(warning('deletes-first', [groupSubject(scope.group)], { readyLeft }));
  plan.consents.push(consent('delete-outdated-machines', deleted.map(objectSubject), {}));
  return proposal;
}
