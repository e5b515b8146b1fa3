/** What is lost with the pods that leave their nodes, wherever their successors fit. */
import {
  allCertain,
  isDaemon,
  toPlacedPod,
  workloadsOf,
  type AffectedPod,
} from '@/lib/foresight/affected-pods';
import { predict, type Prediction } from '@/lib/foresight/prediction';

export function deletedPrediction(leaving: AffectedPod[]): Prediction | undefined {
  const deleted = leaving.filter(({ fate }) => fate.kind === 'deleted');
  if (deleted.length === 0) return undefined;
  const pods = deleted.flatMap((each) =>
    each.fate.kind === 'deleted'
      ? { ...toPlacedPod(each), cause: each.fate.cause, ofDaemonSet: isDaemon(each.pod) }
      : [],
  );
  return predict('deleted', 'danger', workloadsOf(deleted), {
    pods,
    certain: allCertain(deleted),
    atOnce: pods.every(({ cause }) => cause.kind !== 'toleration-expires'),
  });
}

function podLoss(kind: 'not-recreated' | 'local-data', lost: AffectedPod[]): Prediction | undefined {
  if (lost.length === 0) return undefined;
  return predict(kind, 'danger', workloadsOf(lost), {
    pods: lost.map(toPlacedPod),
    certain: allCertain(lost),
  });
}

export function notRecreatedPrediction(leaving: AffectedPod[]): Prediction | undefined {
  return podLoss(
    'not-recreated',
    leaving.filter(({ pod }) => !pod.owner),
  );
}

export function localDataPrediction(leaving: AffectedPod[]): Prediction | undefined {
  return podLoss(
    'local-data',
    leaving.filter(({ pod }) => pod.emptyDir),
  );
}
