import { count, nameList } from '@/lib/base/text';
import type { UncheckedKinds } from '@/lib/foresight/kinds';
import type { NotChecked } from '@/lib/foresight/prediction';
import { describeGap, describeWith, few, fewSubjects, WHICH_PODS, type WordingTable } from './phrases';

/** Each follows "Not checked:". */
const UNCHECKED: WordingTable<UncheckedKinds> = {
  pods: ({ which, gap }) => `the effect on ${WHICH_PODS[which]}. ${describeGap(gap)}`,
  budgets: ({ gap }) => `disruption budgets. ${describeGap(gap)}`,
  'daemon-sets': ({ gap }) => `the room that DaemonSets take on new nodes. ${describeGap(gap)}`,
  'drain-rules': ({ gap }) => `MachineDrainRules, which can skip a pod or wait for it. ${describeGap(gap)}`,
  'too-many-pods': () => 'whether the pods fit. There are too many different ones to work it out.',
  'choice-of-machines': () =>
    'every choice of machines. Cluster API may remove any of them, so this review assumes that it removes the busiest.',
  'labels-of-new-nodes': ({ labels }) =>
    `whether anything puts ${few(labels)} on new nodes. Their group does not.`,
  constraints: ({ constraints, pods }, workloads) =>
    `${nameList(constraints, constraints.length)}, for ${count(pods, 'pod')} of ${fewSubjects(workloads)}.`,
  'room-on-new-nodes': (_, groups) =>
    `whether the pods fit on the new nodes of ${fewSubjects(groups)}. It is not known how much room those have.`,
  'zone-of-new-nodes': (_, groups) =>
    `the zones of the new nodes of ${fewSubjects(groups)}. Some pods depend on the zone, and without a failure domain the provider chooses it.`,
  'machine-size': (_, groups) =>
    `the vCPUs and memory needed. The size of the machines of ${fewSubjects(groups)} is not known.`,
  'nodes-of-pool': (_, pools) =>
    `the effect on pods, since the provider chooses which nodes of ${fewSubjects(pools)} go.`,
};

export function describeUnchecked(what: NotChecked): string {
  return `Not checked: ${describeWith(UNCHECKED, what)}`;
}
