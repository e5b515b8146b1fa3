/** All that the scheduler's model says about a cluster's capacity. */
import type { Steps } from '@/lib/base/steps';
import type { Group } from '@/lib/capi/group';
import type { Machine } from '@/lib/capi/machine';
import { membersOf } from '@/lib/capi/members';
import { nodeSetOf } from '@/lib/capi/node-roster';
import type { WorkloadView } from '@/lib/foresight/workload-view';
import type { KubeObject } from '@/lib/kube/object';
import { ClusterState } from '@/lib/scheduling/cluster-state';
import { watchedNodeInfo } from '@/lib/scheduling/node-info';
import { Scheduler } from '@/lib/scheduling/scheduler';
import { Resilience } from './resilience';
import { savingsOf } from './savings';
import type { FailureRow, OneZone, SavingRow } from './view';

export interface Study {
  failures: FailureRow[];
  oneZone: OneZone[];
  savings: SavingRow[];
  done: { failures: boolean; savings: boolean };
}

interface Groups {
  groups?: Group[];
  objects?: KubeObject[];
  machines?: Machine[];
}

/** Fills `study` as it goes. */
export function* conduct(
  study: Study,
  view: WorkloadView,
  { groups = [], objects = [], machines = [] }: Groups = {},
): Steps<void> {
  for (const node of view.nodes) yield void watchedNodeInfo(node, view.podsOn(node.name)).load();
  const scheduler = new Scheduler(ClusterState.of(view));
  const nodes = nodeSetOf(view.nodes);
  const populated = groups.map((group) => ({ group, members: membersOf(group, machines, nodes) }));
  const resilience = new Resilience(
    view,
    scheduler,
    populated.map(({ group: { name, kind, role }, members }) => ({
      name,
      kind,
      isControlPlane: role === 'control-plane',
      nodes: members.flatMap(({ node }) => node?.name ?? []),
    })),
  );
  Object.assign(study, { failures: resilience.rows, oneZone: resilience.oneZone });
  yield* resilience.run();
  study.done.failures = true;
  for (const { group, members } of populated.filter((each) => each.group.role !== 'control-plane'))
    study.savings.push(yield* savingsOf({ group, objects }, members, view));
  study.done.savings = true;
}

export const emptyStudy = (): Study => ({
  failures: [],
  oneZone: [],
  savings: [],
  done: { failures: false, savings: false },
});
