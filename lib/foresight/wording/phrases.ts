import { count, nameList, plural } from '@/lib/base/text';
import type { Entry } from '@/lib/plan/finding';
import { qualifiedName, type Subject } from '@/lib/plan/subject';
import { describeNoFit } from '@/lib/scheduling/reasons';
import type { PendingReason, PlacedPod } from '@/lib/foresight/kinds';
import type { DataGap } from '@/lib/foresight/workload-view';

/** A function for each kind of a table. */
export type WordingTable<Kinds, Text = string> = {
  [Kind in keyof Kinds]: (params: Kinds[Kind], subjects: Subject[]) => Text;
};

export function describeWith<Kinds, Text>(
  table: WordingTable<Kinds, Text>,
  { kind, params, subjects }: Entry<NoInfer<Kinds>>,
): Text {
  return table[kind](params, subjects);
}

export interface PredictionSentences {
  message: string;
  details?: string[];
  /** What the sentences name, where that is not the prediction's subjects. */
  names?: string[];
}

/** As many names as a sentence can carry. */
const NAMES_IN_A_SENTENCE = 3;

export function few(names: string[]): string {
  return nameList(names, NAMES_IN_A_SENTENCE);
}

export function fewSubjects(subjects: Omit<Subject, 'kind'>[]): string {
  return few(subjects.map(qualifiedName));
}

/** "1 pod moves", "3 pods move". */
export function podsThat(amount: number, one: string, many: string): string {
  return `${count(amount, 'pod')} ${plural(amount, one, many)}`;
}

/** "Deployment shop/web". */
export function describeWorkload(workload: Subject): string {
  return `${workload.kind} ${qualifiedName(workload)}`;
}

/** "shop/web-0 on worker-1". */
export function describePod(pod: PlacedPod): string {
  return `${qualifiedName(pod)} on ${pod.node}`;
}

/** A clause about the pod. */
export function describePending(reason: PendingReason): string {
  return reason.kind === 'waits-for-pod'
    ? `is not created until the pod ${reason.pod} is ready`
    : describeNoFit(reason);
}

export const WHICH_PODS = { all: 'pods', others: 'other pods' };

/** The API server's messages come with or without a full stop. */
function asSentence(quoted: string): string {
  return quoted.endsWith('.') ? quoted : `${quoted}.`;
}

export function describeGap(gap: DataGap): string {
  switch (gap.kind) {
    case 'loading':
      return `The ${gap.resource} are still being listed. Review again in a moment.`;
    case 'out-of-reach':
      return `The cluster is out of reach: ${asSentence(gap.reason)}`;
    case 'not-listed':
      return asSentence(gap.reason);
    case 'unreadable-pods':
      return 'Some pods could not be read.';
  }
}
