/** Predictions about pods and their workloads. */
import { upperFirst } from 'es-toolkit';
import { count, nameList, plural } from '@/lib/base/text';
import { DRAIN_LABEL } from '@/lib/capi/drain';
import { formatAge } from '@/lib/kube/duration';
import { formatTaint } from '@/lib/kube/taints';
import { qualifiedName } from '@/lib/plan/subject';
import type {
  AutoscalerLimit,
  DeletionCause,
  PlacedPod,
  PodFit,
  PredictionKinds,
  UnschedulableWorkload,
} from '@/lib/foresight/kinds';
import { describeRange, LOSSES } from './losses';
import {
  describeGap,
  describePending,
  describePod,
  describeWorkload,
  few,
  fewSubjects,
  podsThat,
  WHICH_PODS,
  type PredictionSentences,
  type WordingTable,
} from './phrases';

function describeDeletion(cause: DeletionCause, node: string): string | undefined {
  switch (cause.kind) {
    case 'requested':
      return undefined;
    case 'node-not-drained':
      return `${node} is not drained`;
    case 'skips-drain':
      return cause.rule
        ? `the MachineDrainRule ${cause.rule} skips it, so it runs until its machine is destroyed`
        : `its label ${DRAIN_LABEL} skips the drain`;
    case 'taint-not-tolerated':
      return `does not tolerate ${formatTaint(cause.taint)}`;
    case 'toleration-expires':
      return `tolerates ${formatTaint(cause.taint)} for ${formatAge(cause.seconds * 1000)}`;
    case 'node-not-selected':
      return 'its DaemonSet no longer selects the node';
  }
}

function lostPods(loss: string, pods: PlacedPod[], details = pods.map(describePod)): PredictionSentences {
  const names = pods.map(qualifiedName);
  return { message: `${loss}: ${few(names)}.`, details, names };
}

/** One workload is named with its reason. Of several, the reasons are in the details. */
function unschedulable(lead: string, workloads: UnschedulableWorkload[], hint = ''): PredictionSentences {
  const why = ({ reason }: UnschedulableWorkload): string =>
    reason ? describePending(reason) : 'finds no node';
  const only = workloads.length === 1 ? workloads[0] : undefined;
  if (only) return { message: `${lead}: ${qualifiedName(only.workload)} ${why(only)}.${hint}` };
  return {
    message: `${lead}: ${fewSubjects(workloads.map(({ workload }) => workload))}.${hint}`,
    details: workloads.map(
      (each) => `${describeWorkload(each.workload)}, ${describeRange(each)}: ${why(each)}`,
    ),
  };
}

function describeAutoscaler(limit: AutoscalerLimit): string {
  if (limit.kind === 'not-enough') return 'The autoscaler cannot make enough room.';
  const doubt = limit.kind === 'not-running' ? 'none seems to run' : 'Nodedeck cannot see whether one runs';
  return `An autoscaler could make room in ${few(limit.groups)}, but ${doubt}.`;
}

function describeFit(fit: PodFit): string[] {
  if (fit.kind === 'unknown') return [];
  return [
    'All fit.',
    ...(fit.waiting > 0 ? [`${podsThat(fit.waiting, 'waits', 'wait')} for a new machine first.`] : []),
  ];
}

export const POD_PREDICTIONS = {
  deleted({ pods, certain, atOnce }, subjects) {
    const loss = LOSSES.deleted({ pods: pods.length, certain, atOnce }, subjects);
    const daemons = pods.some(({ ofDaemonSet }) => ofDaemonSet) ? ', DaemonSet pods included' : '';
    const details = pods.map((pod) => {
      const cause = describeDeletion(pod.cause, pod.node);
      return `${describePod(pod)}${pod.ofDaemonSet ? ' (DaemonSet)' : ''}${cause ? `: ${cause}` : ''}`;
    });
    return lostPods(`${loss}${daemons}, whatever disruption budgets say`, pods, details);
  },
  'not-recreated'({ pods, certain }, subjects) {
    const loss = LOSSES['not-recreated']({ pods: pods.length, certain }, subjects);
    return lostPods(`${loss}, as nothing will re-create ${plural(pods.length, 'it', 'them')}`, pods);
  },
  'local-data': ({ pods, certain }, subjects) =>
    lostPods(`${LOSSES['local-data']({ pods: pods.length, certain }, subjects)} (emptyDir)`, pods),
  stranded: ({ workloads, autoscaler, ...range }, subjects) =>
    unschedulable(
      upperFirst(LOSSES.stranded(range, subjects)),
      workloads,
      autoscaler && ` ${describeAutoscaler(autoscaler)}`,
    ),
  preempted({ pods, fewest, most }, subjects) {
    const verb = fewest > 0 ? 'will' : 'may';
    return {
      message: `The scheduler ${verb} stop ${describeRange({ fewest, most })} of ${fewSubjects(subjects)} to make room for pods of a higher priority.`,
      details: pods.map((pod) => `${describePod(pod)} makes way for ${describeWorkload(pod.by)}`),
    };
  },
  'cannot-return': ({ workloads }) =>
    unschedulable(
      `${count(workloads.length, 'workload keeps', 'workloads keep')} running, but could not come back after a restart`,
      workloads,
    ),
  outage({ workloads, certain }, subjects) {
    const lose = certain
      ? count(workloads.length, 'workload loses', 'workloads lose')
      : `${count(workloads.length, 'workload')} may lose`;
    return {
      message: `${lose} every replica at the same time: ${fewSubjects(subjects)}.`,
      details: workloads.map(
        ({ workload, replicas }) =>
          `${describeWorkload(workload)}: ${plural(replicas, 'its only pod', `all ${replicas} pods`)}`,
      ),
    };
  },
  'outage/after-moves': (_, subjects) => ({
    message: `Earlier steps move the pods of ${fewSubjects(subjects)}, which no budget protects. If all replicas of a workload end up on one node, this step takes them down at the same time.`,
  }),
  'moves/destinations': ({ groups }) => ({
    message: `The scheduler is likely to put ${nameList(groups.map(({ name, pods }) => `${count(pods, 'pod')} on ${name}`))}.`,
  }),
  moves({ pods, bound, fit, workloads }) {
    const leads = {
      exact: `${podsThat(pods, 'moves', 'move')}.`,
      'at-least': `At least ${podsThat(pods, 'moves', 'move')}.`,
      'at-most': `Some of ${count(pods, 'pod')} move.`,
    };
    return {
      message: [leads[bound], ...describeFit(fit)].join(' '),
      details: workloads.map(({ workload, pods, replicas }) =>
        workload.kind === 'Pod'
          ? describeWorkload(workload)
          : `${describeWorkload(workload)}: ${pods} of ${count(replicas, 'pod')}`,
      ),
    };
  },
  'moves/empty-nodes': () => ({ message: 'No pod has to move.' }),
  'moves/none-affected': () => ({ message: 'No running pod is affected.' }),
  'moves/pods-stay': () => ({ message: 'Running pods stay where they are.' }),
  'pods-unknown': ({ which, gap }) => ({
    message: `The effect on ${WHICH_PODS[which]} is not known: they may be lost, stay Pending or stall a drain. ${describeGap(gap)}`,
  }),
} satisfies Partial<WordingTable<PredictionKinds, PredictionSentences>>;
