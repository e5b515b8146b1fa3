import { upperFirst } from 'es-toolkit';
import { count, nameList } from '@/lib/base/text';
import { formatRequirement } from '@/lib/kube/node-terms';
import type { Wording } from '@/lib/plan/kinds';
import type { Subject } from '@/lib/plan/subject';
import { describeNoFit } from '@/lib/scheduling/reasons';
import { formatAffinity, formatRequired, formatTerm } from './describe';
import type { NoNodeCause, PlacementKinds, TermPlace, TooManyPairings } from './kinds';
import { MAX_PAIRINGS } from './resolve';
import type { Rule } from './rule';
import { PLACEMENT_KEY } from './stored';
import { labelOf, NAMESPACE_KIND } from './workload';

const TWO_CURES = `There are two cures: replace the namespace's terms for the workload (replace: true), or widen the namespace's term.`;

const workloadList = (workloads: Subject[]): string => nameList(workloads.map(labelOf));
const termName = ({ list, index }: TermPlace): string => `${upperFirst(list)} term ${index + 1}`;

/** "namespace shop", or "Deployment web of namespace shop". */
function describeLevel(subjects: Subject[]): string {
  return subjects
    .map((subject) => (subject.kind === NAMESPACE_KIND.kind ? `namespace ${subject.name}` : labelOf(subject)))
    .reverse()
    .join(' of ');
}

export function describeUnreadable(level: Subject[]): string {
  return `The annotation ${PLACEMENT_KEY} of ${describeLevel(level)} is damaged, or from a later release of Nodedeck.`;
}

export function describeWayBack({
  level,
  restores,
}: {
  level: 'namespace' | 'workload';
  restores: Rule;
}): string {
  const terms =
    level === 'workload'
      ? "this workload's earlier terms"
      : "the namespace's earlier terms, for all its workloads";
  return `Rolling back restores ${terms}: ${formatAffinity(restores)}.`;
}

export function describePairings({ namespaceTerms, workloadTerms }: TooManyPairings): string {
  return `The namespace's ${namespaceTerms} required terms and the workload's ${workloadTerms} make ${namespaceTerms * workloadTerms} pairings, and more than ${MAX_PAIRINGS} are refused. List several values in one In expression, or replace the namespace's terms.`;
}

export function describeNoNodeCause({ kind, params }: NoNodeCause): string {
  switch (kind) {
    case 'contradiction/levels':
      return `The namespace's ${formatRequired(params.namespaceTerms)} and the workload's ${formatTerm(params.workloadTerm)} contradict each other, so no node can match both.`;
    case 'no-node/workload':
      return `No node matches ${formatRequired(params.required)}, so new pods will stay Pending.`;
    case 'tainted':
      return `Every matching node has a taint that the pods do not tolerate: ${nameList(params.taints)}. Pin to group adds the tolerations.`;
  }
}

function accepted(restarting: number): string {
  return restarting > 0
    ? `Restarting ${count(restarting, 'workload')}`
    : 'Placement is saved, and nothing restarts';
}

export const PLACEMENT_WORDING: Wording<PlacementKinds> = {
  findings: {
    'contradiction/levels': (params, workloads) =>
      `${workloadList(workloads)}: ${describeNoNodeCause({ kind: 'contradiction/levels', params })} ${TWO_CURES}`,
    'no-node/workload': (params, workloads) =>
      `${workloadList(workloads)}: ${describeNoNodeCause({ kind: 'no-node/workload', params })}${params.byNamespace ? ` ${TWO_CURES}` : ''}`,
    tainted: (params, workloads) =>
      `${workloadList(workloads)}: ${describeNoNodeCause({ kind: 'tainted', params })}`,
    pairings: (params, workloads) => `${workloadList(workloads)}: ${describePairings(params)}`,
    'controlled/workload': ({ controller }, workloads) =>
      `${workloadList(workloads)}: ${labelOf(controller)} controls it, and may put its template back.`,
    'overwritten/terms': (_, workloads) =>
      `${workloadList(workloads)}: Something else has changed the terms in its template, and may do so again.`,
    restarts: (_, { length }) =>
      length > 0 ? `${count(length, 'workload')} will restart.` : 'No workload restarts now.',
    'no-fit/workload': ({ restarted, pods, reason, preempts }, workloads) =>
      [
        `${workloadList(workloads)}:`,
        restarted > 0 ? `After ${restarted} of its ${pods} pods, the next one` : 'Its first new pod',
        `${describeNoFit(reason)}.`,
        preempts ? 'The scheduler will stop pods of a lower priority to make room.' : 'It will stay Pending.',
      ].join(' '),
    'stuck-pod': ({ pod }) =>
      `The Pending pod ${pod} is deleted, since its StatefulSet would wait for it for ever. It never ran.`,
    'no-way-back/placement': () => 'It has no earlier terms of its own to go back to.',
    'out-of-sync': () => 'It will be out of sync again, as it was before.',

    'contradiction/term': (params) =>
      `${termName(params)}: ${nameList(params.expressions.map(formatRequirement))} contradict each other.`,
    'no-node/term': (params) => `${termName(params)}: No node matches ${formatTerm(params.term)}.`,
    'unreadable/placement-needed': (_, level) => `${describeUnreadable(level)} Set its terms first.`,
    'unreadable/namespace-placement-needed': (_, level) =>
      `${describeUnreadable(level)} Set the namespace's terms first.`,
    'unreadable/placement-overwritten': (_, level) => `${describeUnreadable(level)} It is overwritten.`,
    'unreadable/placement-skipped': (_, level) =>
      `${describeUnreadable(level)} The workload is left as it is.`,

    'nodes-unknown/placement': () => 'The nodes cannot be listed, so no term was checked against them.',
    'room-unknown/placement': () =>
      'The pods of other namespaces cannot be listed, so it was not checked whether the matching nodes have room.',
  },
  actions: {
    'set-placement': ({ restarting }, level) => ({
      title: `Placement of ${describeLevel(level)}`,
      accepted: accepted(restarting),
    }),
    'sync-placement': ({ restarting }, level) => ({
      title: `Sync ${describeLevel(level)}`,
      accepted: accepted(restarting),
    }),
    'roll-back-placement': ({ restarting }, level) => ({
      title: `Roll back ${describeLevel(level)}`,
      accepted: accepted(restarting),
    }),
  },
  options: {
    'replace-namespace-terms': (_, workloads) =>
      `Replace the namespace's terms for ${workloadList(workloads)}`,
    'skip-daemon-sets': () => "Leave DaemonSets out of the namespace's rule",
    'widen-namespace-terms': ({ required }) => `Widen the namespace's term to ${formatRequired(required)}`,
  },
};
