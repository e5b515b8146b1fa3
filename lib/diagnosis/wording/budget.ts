/** The chain from a drain to its root: the budget, the replica that it misses, and what is wrong with that. */
import { count, plural } from '@/lib/base/text';
import { qualifiedName, type Subject } from '@/lib/plan/subject';
import type { BudgetHold, DiagnosisKinds } from '@/lib/diagnosis/kinds';
import { nounWithNames, podList, type ChainLink, type DiagnosisText } from './phrases';
import { describeTrouble } from './pod-trouble';

const GIVE_ROOM =
  'Give the budget room: add a replica, repair those that are not Ready, or relax the budget. The drain then goes on by itself.';
const THEN_GOES_ON = 'The drain goes on by itself once the pod is Ready.';

function budgetLink({ budget, healthy, required, expected }: BudgetHold): ChainLink {
  const state =
    required >= expected
      ? `It demands ${count(required, 'Ready pod')} and covers only ${expected}, so it never allows one.`
      : `It demands ${count(required, 'Ready pod')}, and only ${healthy} of its ${expected} ${plural(healthy, 'is', 'are')} Ready.`;
  return { subject: budget, text: `allows no eviction. ${state}` };
}

function adviceWithoutReplica({ healthy, required, expected }: BudgetHold): string {
  return required >= expected || healthy >= expected
    ? GIVE_ROOM
    : `The workload lacks ${count(expected - healthy, 'pod')}. Its events say why it cannot create ${plural(expected - healthy, 'it', 'them')}. The drain then goes on by itself.`;
}

/** Kubernetes protects even a pod that serves nobody, unless its budget says otherwise. */
function adviceForHeld(replica: Subject, held: Subject[]): string[] {
  return held.some((pod) => qualifiedName(pod) === qualifiedName(replica))
    ? ['With unhealthyPodEvictionPolicy: AlwaysAllow, the budget lets a pod go that is not Ready.']
    : [];
}

export function describeHeldByBudget({
  name,
  pods,
  budgets,
  hold,
}: DiagnosisKinds['drain-budget']): DiagnosisText {
  const holder =
    budgets.length > 0 ? nounWithNames('budget', budgets.map(qualifiedName)) : 'a disruption budget';
  const summary = `Drain of ${name} is held by ${holder} on ${podList(pods)}`;
  if (!hold) return { summary, nextStep: GIVE_ROOM };
  const chain = [
    { subject: { kind: 'Node', name }, text: `is being drained, and must evict ${podList(pods)}.` },
    budgetLink(hold),
  ];
  if (!hold.replica) return { summary, chain, nextStep: adviceWithoutReplica(hold) };

  const { pod, trouble } = hold.replica;
  const { brief, full, nextStep } = describeTrouble(trouble);
  const afterwards =
    hold.required >= hold.expected ? 'Then add a replica, or relax the budget.' : THEN_GOES_ON;
  return {
    summary: `${summary}, because ${qualifiedName(pod)} ${brief}`,
    chain: [...chain, { subject: pod, text: full }],
    nextStep: [nextStep, afterwards, ...adviceForHeld(pod, pods)].join(' '),
  };
}
