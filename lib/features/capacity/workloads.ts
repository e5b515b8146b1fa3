import { sumBy } from 'es-toolkit';
import { groupBy } from '@/lib/base/collections';
import { subjectKey, workloadOf } from '@/lib/foresight/subjects';
import type { WorkloadView } from '@/lib/foresight/workload-view';
import { isFinished, type Pod } from '@/lib/kube/pod';
import { exact } from '@/lib/kube/requests';
import type { GroupWorkload } from './view';

export function workloadsAmong(pods: Pod[], parents: Pick<WorkloadView, 'parentOf'>): GroupWorkload[] {
  const running = pods
    .filter((pod) => !isFinished(pod))
    .map((pod) => ({ pod, workload: workloadOf(parents, pod) }));
  return [...groupBy(running, ({ workload }) => subjectKey(workload)).values()].flatMap((own) => {
    const requested = (name: string): number =>
      exact(sumBy(own, ({ pod }) => pod.demands.requests[name] ?? 0));
    const ready = own.filter(({ pod }) => pod.ready).length;
    return own[0]
      ? { ...own[0].workload, pods: own.length, ready, cpu: requested('cpu'), memory: requested('memory') }
      : [];
  });
}
