/** Predictions about what a ClusterClass makes of a change. */
import { compact, sumBy } from 'es-toolkit';
import { count, nameList } from '@/lib/base/text';
import type { Doubt, PatchFailure } from '@/lib/capi/topology/patches';
import type { NewTemplates, PredictionKinds } from '@/lib/foresight/kinds';
import { describeCapacity } from './groups';
import { fewSubjects, type PredictionSentences, type WordingTable } from './phrases';

export function describeFailure({ patch, problem }: PatchFailure): string {
  return `The patch ${patch} of the ClusterClass will fail: ${problem}. Until that is corrected, Cluster API carries out no change to the cluster's topology.`;
}

function describeDoubt(doubt: Doubt): string {
  switch (doubt.kind) {
    case 'external':
      return `The patch ${doubt.patch} is computed by an extension, which Nodedeck does not call.`;
    case 'unsupported':
      return `Nodedeck cannot evaluate the patch ${doubt.patch}, because of ${doubt.feature}.`;
    case 'fails':
      return `Nodedeck cannot evaluate the patch ${doubt.patch}: ${doubt.problem}.`;
    case 'unread':
      return `The ${doubt.object.kind} ${doubt.object.name} could not be read in the API version that is referred to.`;
    case 'provider-decides':
      return `The provider of the ${doubt.object} decides whether its change needs new machines.`;
  }
}

function describeTemplates({ name, fields, size }: NewTemplates): string {
  const parts = compact([
    fields.machine.length > 0 && `The machine template changes in ${nameList(fields.machine)}.`,
    size && `New machines have ${describeCapacity(size)}.`,
    fields.configuration.length > 0 && `The configuration changes in ${nameList(fields.configuration)}.`,
  ]);
  return `${name}: ${parts.join(' ')}`;
}

export const TOPOLOGY_PREDICTIONS = {
  'class/templates': ({ groups }, subjects) =>
    groups.length === 1
      ? { message: groups.map(describeTemplates).join('') }
      : {
          message: `The ClusterClass makes new templates for ${fewSubjects(subjects)}.`,
          details: groups.map(describeTemplates),
        },
  'class/may-replace'({ groups, doubts }) {
    const total = count(
      sumBy(groups, ({ machines }) => machines),
      'machine',
    );
    const names = groups.map(({ name, machines }) => (groups.length > 1 ? `${name} (${machines})` : name));
    return {
      message: `${total} of ${nameList(names, Infinity)} may be replaced, and this review assumes so. ${doubts.slice(0, 1).map(describeDoubt).join('')}`,
      details: doubts.slice(1).map(describeDoubt),
    };
  },
  'class/patch-fails': (failure) => ({ message: describeFailure(failure) }),
} satisfies Partial<WordingTable<PredictionKinds, PredictionSentences>>;
