import { nameList } from '@/lib/base/text';
import { describeObstacle } from '@/lib/capi/wording';
import type { Wording } from '@/lib/plan/kinds';
import { namesOf, type Subject } from '@/lib/plan/subject';
import type { HistoryKinds, RevisionOfGroup } from './kinds';

const name = (subjects: Subject[]): string => nameList(namesOf(subjects));

function describeClass(className: string | null): string {
  return className ? `the class ${className}` : 'no class';
}

function describeRevision({ revision, group, fullyReady }: RevisionOfGroup): string {
  return `revision ${revision} of ${group}${fullyReady ? ' (fully Ready)' : ''}`;
}

export const HISTORY_WORDING: Wording<HistoryKinds> = {
  findings: {
    'revision-gone': ({ revision }, group) =>
      `${name(group)} has no revision ${revision} on record. Open History again to see those that it has.`,
    'template-gone/revision': ({ revision, cause }) =>
      `Revision ${revision} cannot be restored without its template. ${describeObstacle(cause)}`,
    'other-class': ({ revision, recorded, current }) =>
      `Revision ${revision} was built from ${describeClass(recorded)}, and the group now has ${describeClass(current)}. Change that in the Cluster first.`,
    'size-unknown/revision': () =>
      'The autoscaler needs the size of a machine, and this revision does not say. Make the change in the tab InfraMachineTemplate, which asks for it.',
    'never-ready': ({ revision }) => `Revision ${revision} was not fully Ready when it was replaced.`,
    'version-stays': ({ revision, recorded, current }) =>
      `Revision ${revision} ran ${recorded}, but a ClusterClass cluster has one version, so the group stays at ${current}. Check that its image suits that.`,
    withheld: ({ variables }) =>
      `Not rolled back, since a variable that may hold a secret or a script is not recorded: ${nameList(variables)}.`,
    'needed-by-revision': ({ revisions }, template) =>
      `Without ${name(template)} you can no longer roll back to ${nameList(revisions.map(describeRevision))}.`,
    'revisions-unchecked': ({ message }) =>
      `Not checked: whether an earlier revision needs a template that goes. ${message}`,
  },
  actions: {
    'roll-back': ({ revision }, group) => ({
      title: `Roll back ${name(group)} to revision ${revision}`,
      accepted: `Rolling back ${name(group)} to revision ${revision}`,
    }),
  },
};

export function describeNothingToRollBack({
  hasUnrecordedVariables,
}: {
  hasUnrecordedVariables: boolean;
}): string {
  return hasUnrecordedVariables
    ? 'The group is like this now, in all that is recorded.'
    : 'The group is like this now.';
}

/** For a change that was applied, while its group's history could not be written. */
export function describeRecordFailure(group: string, failed: 'record' | 'shorten', message: string): string {
  const loss =
    failed === 'record'
      ? `the previous revision of ${group} was not recorded, so History cannot roll back to it`
      : `the history of ${group} was not shortened`;
  return `The change is saved, but ${loss}. ${message}`;
}
