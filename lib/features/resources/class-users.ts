/** What a change to a ClusterClass does to its clusters other than the one that is reviewed. */
import { pick } from 'es-toolkit';
import { CLUSTER } from '@/lib/capi/api';
import { readSettings } from '@/lib/capi/settings';
import type { ClusterSnapshot } from '@/lib/capi/snapshot';
import { changedSettings } from '@/lib/features/groups/rules';
import { groupChangesOf, subjectOfGroup, type GroupChange } from '@/lib/foresight/group-changes';
import { machineEffects } from '@/lib/foresight/machines/machines';
import { failureOf, isInDoubt } from '@/lib/foresight/predictions/topology';
import type { ClusterRef } from '@/lib/kube/cluster-ref';
import type { ObjectRef } from '@/lib/kube/object';
import { consent } from '@/lib/plan/consent';
import { note, warning, type Finding } from '@/lib/plan/finding';
import type { Proposal } from '@/lib/plan/proposal';
import { subjectFor, type Subject } from '@/lib/plan/subject';
import type { Write } from '@/lib/plan/write';
import type { GroupOfOtherCluster } from './kinds';

export type OtherCluster = { ref: ClusterRef } & ({ snapshot: ClusterSnapshot } | { denial: string });

const NO_MACHINES = { added: 0, removed: 0, replaced: 0, outdated: 0 };

function isChanged({ effect, before, after, machines }: GroupChange): boolean {
  if (effect) return true;
  const settings = before && after ? changedSettings(readSettings(before), readSettings(after)) : [];
  // Variables count through the templates that they make.
  return machines.length > 0 && settings.some((name) => name !== 'variables');
}

function summarise(change: GroupChange): GroupOfOtherCluster {
  const counts = pick(change.effect ?? NO_MACHINES, ['added', 'removed', 'replaced', 'outdated']);
  return { name: change.name, ...counts, inDoubt: isInDoubt(change) };
}

function findingAbout(other: OtherCluster, writes: Write[]): Finding | undefined {
  const cluster = subjectFor(CLUSTER.kind, other.ref);
  if ('denial' in other) return warning('uncounted/unread-cluster', [cluster], { denial: other.denial });
  const { snapshot } = other;
  const all = groupChangesOf(snapshot, writes, machineEffects(snapshot, writes), Infinity);
  const changed = all.filter(isChanged);
  const failure = failureOf(all);
  if (changed.length === 0 && !failure) return undefined;
  // Groups of two clusters may have the same name.
  const groups = changed
    .map(subjectOfGroup)
    .map(({ kind, name }) => subjectFor(kind, { ...other.ref, name: `${other.ref.name}/${name}` }));
  return warning('shared/class', [cluster, ...groups], { groups: changed.map(summarise), failure });
}

/** `onlyIn` has the namespaces in which clusters were looked for, unless those were all. */
export function guardClassUsers(
  { plan, impact }: Pick<Proposal, 'plan' | 'impact'>,
  others: OtherCluster[],
  { classes, onlyIn }: { classes: ObjectRef[]; onlyIn?: string[] },
): void {
  const [affected, unaffected]: [Subject[], Subject[]] = [[], []];
  for (const other of others) {
    const finding = findingAbout(other, plan.writes);
    if (finding) plan.findings.push(finding);
    (finding ? affected : unaffected).push(subjectFor(CLUSTER.kind, other.ref));
  }
  if (unaffected.length > 0) plan.findings.push(note('shared/class-unaffected', unaffected, {}));
  if (affected.length > 0) {
    plan.consents.push(consent('shared/class', affected, {}));
    impact.otherClusters = affected;
  }
  if (onlyIn) {
    const subjects = classes.map((ref) => subjectFor(ref.kind, ref));
    plan.findings.push(warning('uncounted/class-users', subjects, { namespaces: onlyIn }));
    plan.consents.push(consent('uncounted/class-users', subjects, {}));
    impact.uncounted = true;
  }
}
