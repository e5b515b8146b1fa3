/** What MachineDrainRules and the drain label have to do with a drain that is under way. */
import { groupBy } from '@/lib/base/collections';
import { drainDecider, MACHINE_DRAIN_RULE, type DrainDecision } from '@/lib/capi/drain';
import type { Pod } from '@/lib/kube/pod';
import { subjectFor } from '@/lib/plan/subject';
import type { Evidence } from './evidence';
import type { DiagnosisInput, UnsettledMachine } from './input';

export function deciderFor(
  { machine, node }: UnsettledMachine,
  input: DiagnosisInput,
): (pod: Pod) => DrainDecision {
  return drainDecider({ labels: machine.labels, node }, input.drainPolicy);
}

/** Each rule that decides on a pod which is still on the node, in the order of the drain. */
export function drainRuleEvidence(unsettled: UnsettledMachine, input: DiagnosisInput): Evidence[] {
  const decide = deciderFor(unsettled, input);
  const decided = (input.podsOn?.(unsettled.name) ?? [])
    .map((pod) => ({ pod, ...decide(pod) }))
    .sort((a, b) => a.order - b.order);
  const byRule = groupBy(decided, ({ reason }) => (reason.kind === 'rule' ? reason.rule : undefined));
  return [...byRule].flatMap(([name, own]): Evidence[] => {
    if (!name || !own[0]) return [];
    const { behavior, order } = own[0];
    const pods = own.map(({ pod }) => subjectFor('Pod', pod));
    const object = { ...MACHINE_DRAIN_RULE, name, namespace: unsettled.machine.namespace };
    return [{ on: 'management', object, details: [{ kind: 'drain-rule', behavior, order, pods }] }];
  });
}
