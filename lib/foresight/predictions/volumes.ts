/** The data that a transition destroys. */
import { partition } from 'es-toolkit';
import { membersOf } from '@/lib/capi/members';
import { nodeSetOf } from '@/lib/capi/node-roster';
import { desiredOf } from '@/lib/capi/settings/scaling';
import { CLAIM } from '@/lib/kube/claim';
import type { Node } from '@/lib/kube/node';
import { subjectFor } from '@/lib/plan/subject';
import type { GroupChange } from '@/lib/foresight/group-changes';
import { predict, type Prediction } from '@/lib/foresight/prediction';
import { uniqueSubjects } from '@/lib/foresight/subjects';
import type { Transition } from '@/lib/foresight/transition';
import { localVolumesIn, volumeLossOf } from '@/lib/foresight/volume-loss';
import type { WorkloadView } from '@/lib/foresight/workload-view';

/** A MachinePool need not have Machines, and then its provider chooses among all its nodes. */
export function losesUnnamedNodes({ before, effect }: GroupChange): boolean {
  return before?.group.role === 'pool' && effect?.going.length === 0 && effect.removed + effect.replaced > 0;
}

function poolNodes(change: GroupChange, nodes: Node[]): [string, boolean][] {
  const { before, after } = change;
  if (!before || !losesUnnamedNodes(change)) return [];
  const allGo = !after || desiredOf(after.group) === 0;
  return membersOf(before.group, [], nodeSetOf(nodes)).flatMap(({ node }) =>
    node ? [[node.name, allGo]] : [],
  );
}

/** A node that is only drained, or whose Node object is deleted, keeps its disks. */
function departingNodes({ sequences, groupChanges }: Transition, nodes: Node[]): Map<string, boolean> {
  const ofMachines = sequences.flatMap(({ group, exits, leaving }) =>
    exits.flatMap(({ node }): [string, boolean][] =>
      group && node ? [[node, leaving === exits.length]] : [],
    ),
  );
  return new Map([...ofMachines, ...groupChanges.flatMap((change) => poolNodes(change, nodes))]);
}

/** What is certain comes first. */
export function volumePredictions(transition: Transition, view: WorkloadView): Prediction[] {
  const departing = departingNodes(transition, view.nodes);
  if (departing.size === 0) return [];
  const scopes = transition.groupChanges.flatMap(({ before }) => before ?? []);
  const { volumes, lastCopyOf } = volumeLossOf(departing, localVolumesIn(view, scopes), view);
  const losses = partition(volumes, ({ certain }) => certain).flatMap((lost) => {
    if (!lost[0]) return [];
    const { certain } = lost[0];
    const subjects = uniqueSubjects(lost.map(({ subject }) => subject));
    const params = { volumes: lost, certain, lastCopyOf: certain ? lastCopyOf : [] };
    return predict('volume-lost', 'danger', subjects, params);
  });
  const gap = view.gaps.volumes;
  if (!gap) return losses;
  const claims = [...departing.keys()]
    .flatMap((node) => view.podsOn(node))
    .flatMap(({ namespace, claims: own = [] }) =>
      own.flatMap(({ name, template }) => (template ? [] : subjectFor(CLAIM.kind, { namespace, name }))),
    );
  return [...losses, predict('volumes-unknown', 'warning', uniqueSubjects(claims), { gap })];
}
