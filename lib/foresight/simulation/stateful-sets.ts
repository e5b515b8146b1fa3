/** Unless its pods are managed in parallel, a StatefulSet makes a pod only when all before it are ready. */
import { groupBy, oncePer, remembered } from '@/lib/base/collections';
import type { Pod } from '@/lib/kube/pod';
import type { WorkloadView } from '@/lib/foresight/workload-view';

export const isStateful = ({ owner }: Pod): boolean => owner?.kind === 'StatefulSet';

const ordinalOf = (name: string): number => Number(name.slice(name.lastIndexOf('-') + 1));

const unreadyByOwner = oncePer((pods: Pod[]) =>
  groupBy(
    pods.filter((pod) => isStateful(pod) && (!pod.ready || pod.deleting)),
    ({ owner }) => owner?.uid,
  ),
);

const parallelIn = oncePer(
  ({ statefulSets }: WorkloadView) =>
    new Set(statefulSets.flatMap(({ uid, parallel }) => (parallel ? [uid] : []))),
);

export class StatefulSets {
  /** By the StatefulSet's UID, the names of its pods that are missing or not ready. */
  private readonly unready = new Map<string | undefined, Set<string>>();

  constructor(private readonly view: WorkloadView) {}

  setReady(pod: Pod, ready: boolean): void {
    if (!isStateful(pod)) return;
    if (ready) this.unreadyBeside(pod).delete(pod.name);
    else this.unreadyBeside(pod).add(pod.name);
  }

  /** The name of the first pod that this one has to wait for. */
  awaitedBy(pod: Pod): string | undefined {
    if (!isStateful(pod) || parallelIn(this.view).has(pod.owner?.uid)) return undefined;
    return [...this.unreadyBeside(pod)]
      .filter((name) => ordinalOf(name) < ordinalOf(pod.name))
      .sort((a, b) => ordinalOf(a) - ordinalOf(b))[0];
  }

  private unreadyBeside({ namespace, owner }: Pod): Set<string> {
    return remembered(this.unready, owner?.uid, () => {
      const pods = unreadyByOwner(this.view.podsIn(namespace)).get(owner?.uid);
      return new Set(pods?.map(({ name }) => name));
    });
  }
}
