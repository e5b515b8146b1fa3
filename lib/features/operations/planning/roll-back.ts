/** Plans the way back from the steps that an operation has taken. */
import { uniqBy } from 'es-toolkit';
import { groupBy } from '@/lib/base/collections';
import { CLUSTER } from '@/lib/capi/api';
import { groupSubject } from '@/lib/features/groups/findings';
import type { Operation, Step } from '@/lib/features/operations/operation';
import type { StepChange } from '@/lib/features/operations/schemas';
import { clusterKey } from '@/lib/kube/cluster-ref';
import { parseLooseVersion } from '@/lib/kube/version';
import { inContext, warning } from '@/lib/plan/finding';
import type { OperationPlan, PlannedStep } from './plan';

/** Kubernetes has no way back from a minor version, and a ClusterClass has none from any. */
function keepsVersion({ change, before, home }: Step): boolean {
  if (change.type !== 'upgrade-group' || !change.version || change.version === before?.version) return false;
  return (
    home?.kind === CLUSTER.kind ||
    parseLooseVersion(change.version)?.minor !== parseLooseVersion(before?.version)?.minor
  );
}

function reverseOf({ change, before, group }: Step): StepChange | undefined {
  if (!before || !group) return undefined;
  switch (change.type) {
    case 'upgrade-group':
      return {
        type: change.type,
        group,
        version: change.version && before.version,
        image: change.image && before.image,
        template: before.template,
      };
    case 'create-group':
      return { type: 'delete-group', group };
    case 'cordon-group':
      return { type: 'uncordon-group', group, except: before.cordoned };
    default:
      return undefined;
  }
}

/** A step has `before` from the moment at which it may have written. */
const takenSteps = ({ steps }: Operation): Step[] => steps.filter(({ before }) => before);

function reversibleSteps(operation: Operation): Step[] {
  const taken = takenSteps(operation);
  if (operation.goal.type === 'roll-back' || taken.some(({ change }) => change.type === 'delete-group'))
    return [];
  const isLastOfItsGroup = (step: Step, index: number): boolean =>
    !taken
      .slice(index + 1)
      .some(
        (later) =>
          later.change.type === 'upgrade-group' &&
          later.group?.name === step.group?.name &&
          clusterKey(later.cluster) === clusterKey(step.cluster),
      );
  return taken.filter(
    (step, index) => reverseOf(step) && !keepsVersion(step) && isLastOfItsGroup(step, index),
  );
}

export function canRollBack(operation: Operation): boolean {
  return reversibleSteps(operation).length > 0;
}

/** The latest step is undone first. */
export function planRollBack(operation: Operation): OperationPlan {
  const waves = [...groupBy(reversibleSteps(operation).toReversed(), ({ wave }) => wave).values()];
  const steps = waves.flatMap((own, wave) =>
    own.flatMap((step): PlannedStep[] => {
      const { cluster, group, home, machines, viaGit } = step;
      const change = reverseOf(step);
      return change ? [{ cluster, group, home, wave, change, machines, viaGit }] : [];
    }),
  );
  const staying = uniqBy(
    takenSteps(operation).filter(keepsVersion),
    ({ cluster, group }) => `${clusterKey(cluster)} ${group?.name}`,
  );
  const findings = [...groupBy(staying, ({ cluster }) => clusterKey(cluster))].map(([key, own]) =>
    inContext(
      [key],
      warning(
        'no-way-back',
        own.flatMap(({ group }) => (group ? groupSubject(group) : [])),
        {},
      ),
    ),
  );
  return { goal: { type: 'roll-back', operation: operation.id }, steps, findings, images: [] };
}
