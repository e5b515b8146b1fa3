/** A group is in one operation at a time. */
import { dequal as equal } from 'dequal';
import { valueAt } from '@/lib/base/path';
import { isKind } from '@/lib/capi/api';
import { isTopology, type GroupId } from '@/lib/capi/group';
import type { GroupChange } from '@/lib/foresight/group-changes';
import { clusterKey, type ClusterRef } from '@/lib/kube/cluster-ref';
import { NODE } from '@/lib/kube/node';
import { targetOf, type Write } from '@/lib/plan/write';
import type { Operation } from './operation';
import { hasEnded } from './schedule';

export function groupKeyOf(cluster: ClusterRef, { name }: GroupId): string {
  return `${clusterKey(cluster)}/${name}`;
}

/** By `groupKeyOf`, the unfinished operation that each group is in. */
export function occupiedGroups(operations: Operation[]): Map<string, Operation> {
  return new Map(
    operations
      .filter((operation) => !hasEnded(operation))
      .flatMap((operation) =>
        operation.steps.flatMap(({ cluster, group }) =>
          group ? [[groupKeyOf(cluster, group), operation] as const] : [],
        ),
      ),
  );
}

/** Whether a plan changes the group's settings, its machines or its nodes. */
export function isTouched({ before, after, effect, machines }: GroupChange, writes: Write[]): boolean {
  if (effect || !before || !after) return true;
  const [old, next] = [before, after].map(({ group }) =>
    isTopology(group) ? valueAt(group.cluster, group.home.base) : group.home.object,
  );
  const nodes = writes.map(targetOf).filter((object) => isKind(object, NODE));
  return (
    !equal(old, next) ||
    nodes.some(({ metadata }) => machines.some(({ nodeName }) => nodeName === metadata.name))
  );
}
