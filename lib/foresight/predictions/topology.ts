/** What a ClusterClass makes of a change: new templates, doubts about them, or a patch that fails. */
import { dequal as equal } from 'dequal';
import { mapValues, uniq, uniqWith } from 'es-toolkit';
import { formatPath } from '@/lib/base/path';
import { machineSize, machineSizeAfter } from '@/lib/capi/machine-size';
import type { PatchFailure } from '@/lib/capi/topology/patches';
import { subjectOfGroup, type GroupChange } from '@/lib/foresight/group-changes';
import type { Capacity, NewTemplates } from '@/lib/foresight/kinds';
import { predict, type Prediction } from '@/lib/foresight/prediction';

function dueCount({ effect }: GroupChange): number {
  return effect ? effect.replaced + effect.outdated : 0;
}

export function isInDoubt(change: GroupChange): boolean {
  return dueCount(change) > 0 && !!change.topology?.doubts.length;
}

export function failureOf(changes: GroupChange[]): PatchFailure | undefined {
  return changes.find(({ topology }) => topology?.failure)?.topology?.failure;
}

function newSize({ before, after }: GroupChange): Capacity | undefined {
  if (!before || !after) return undefined;
  const [old, { cpus, memoryBytes }] = [machineSize(before), machineSizeAfter({ before, after })];
  const isSame = old.cpus === cpus && old.memoryBytes === memoryBytes;
  return cpus && memoryBytes && !isSame ? { cpus, memoryBytes } : undefined;
}

function newTemplates(change: GroupChange): NewTemplates[] {
  const { name, topology } = change;
  if (!topology || Object.values(topology.changed).flat().length === 0) return [];
  const fields = mapValues(topology.changed, (paths) => uniq(paths.map(formatPath)));
  return [{ name, fields, size: newSize(change) }];
}

export function topologyPredictions(changes: GroupChange[]): Prediction[] {
  const failure = failureOf(changes);
  if (failure) return [predict('class/patch-fails', 'warning', [], failure)];

  const predictions: Prediction[] = [];
  const doubtful = changes.filter(isInDoubt);
  if (doubtful.length > 0)
    predictions.push(
      predict('class/may-replace', 'warning', doubtful.map(subjectOfGroup), {
        groups: doubtful.map((change) => ({ name: change.name, machines: dueCount(change) })),
        doubts: uniqWith(
          doubtful.flatMap(({ topology }) => topology?.doubts ?? []),
          equal,
        ),
      }),
    );
  const renewed = changes.filter((change) => newTemplates(change).length > 0);
  if (renewed.length > 0)
    predictions.push(
      predict('class/templates', 'info', renewed.map(subjectOfGroup), {
        groups: renewed.flatMap(newTemplates),
      }),
    );
  return predictions;
}
