/** What is lost with the pods that go, wherever their successors fit. */
import { distinct, groupBy } from '@/lib/collections';
import { count } from '@/lib/text';
import { few, podsThat } from './phrases';
import { isDaemon, isRunning, workloadOf, type Mover } from './movers';
import { predict, type Prediction, type PredictionKind } from './prediction';
import type { WorkloadView } from './view';

export interface HitWorkload {
  workload: string;
  kind: string;
  movers: Mover[];
  replicas: number;
}

export function hitWorkloads(going: Mover[], view: WorkloadView): HitWorkload[] {
  const keyOf = ({ kind, workload }: Pick<Mover, 'kind' | 'workload'>): string => `${kind} ${workload}`;
  const neighbours = distinct(going.map(({ pod }) => pod.namespace)).flatMap((namespace) =>
    view.podsIn(namespace),
  );
  const replicas = groupBy(
    neighbours.filter((pod) => pod.node && isRunning(pod)),
    (pod) => keyOf(workloadOf(view, pod)),
  );
  return [...groupBy(going, keyOf)]
    .flatMap(([key, movers]) =>
      movers[0]
        ? {
            workload: movers[0].workload,
            kind: movers[0].kind,
            movers,
            replicas: replicas.get(key)?.length ?? 0,
          }
        : [],
    )
    .sort((a, b) => b.movers.length - a.movers.length);
}

/** `verbs` are for one pod, for several, and for pods on machines that Cluster API may or may not choose. */
function podLoss(
  kind: PredictionKind,
  movers: Mover[],
  verbs: [string, string, string],
  why: string,
): Prediction | undefined {
  if (movers.length === 0) return undefined;
  const certain = movers.every((mover) => mover.certain);
  const loss = certain
    ? podsThat(movers.length, verbs[0], verbs[1])
    : `${count(movers.length, 'pod')} ${verbs[2]}`;
  const subjects = movers.map(({ id }) => id);
  const details = movers.map(({ id, pod, cause }) => {
    const note =
      kind === 'deleted' ? `${isDaemon(pod) ? ' (DaemonSet)' : ''}${cause ? `: ${cause}` : ''}` : '';
    return `${id} on ${pod.node}${note}`;
  });
  return predict(kind, 'danger', `${loss}${why}: ${few(subjects)}.`, { details, subjects, loss });
}

export function lossPredictions(going: Mover[]): (Prediction | undefined)[] {
  const deleted = going.filter(({ fate }) => fate === 'deleted');
  const ownerless = going.filter(({ pod }) => !pod.owner);
  const when = deleted.some(({ cause }) => cause?.startsWith('tolerates')) ? 'deleted' : 'deleted at once';
  const daemons = deleted.some(({ pod }) => isDaemon(pod)) ? ', DaemonSet pods included' : '';
  return [
    podLoss(
      'deleted',
      deleted,
      [`is ${when}`, `are ${when}`, `may be ${when}`],
      `${daemons}, whatever disruption budgets say`,
    ),
    podLoss(
      'not-recreated',
      ownerless,
      ['is gone for good', 'are gone for good', 'may be gone for good'],
      `, as nothing will re-create ${ownerless.length > 1 ? 'them' : 'it'}`,
    ),
    podLoss(
      'local-data',
      going.filter(({ pod }) => pod.emptyDir),
      ['loses its local data', 'lose their local data', 'may lose local data'],
      ' (emptyDir)',
    ),
  ];
}

/** Workloads that serve: a job only starts again, and a lone pod and a DaemonSet have their own warnings. */
const NOT_SERVING = ['Pod', 'Job', 'CronJob', 'DaemonSet'];

function goesDown({ kind, movers, replicas }: HitWorkload): boolean {
  if (NOT_SERVING.includes(kind) || movers.length < replicas || !movers.some(({ pod }) => pod.ready))
    return false;
  const shielded = movers.some(
    ({ fate, budgets }) => fate === 'evicted' && budgets.some(({ required }) => required > 0),
  );
  const waves = distinct(movers.map(({ exit, certain }) => (certain ? (exit?.wave ?? 'now') : exit?.node)));
  return !shielded && waves.length === 1;
}

export function outagePrediction(hit: HitWorkload[]): Prediction | undefined {
  const down = hit.filter(goesDown);
  if (down.length === 0) return undefined;
  const certain = down.every(({ movers }) => movers.every((mover) => mover.certain));
  const subjects = down.map(({ workload }) => workload);
  const verb = certain ? (down.length === 1 ? 'loses' : 'lose') : 'may lose';
  return predict(
    'outage',
    'warning',
    `${count(down.length, 'workload')} ${verb} every replica at the same time: ${few(subjects)}.`,
    {
      details: down.map(
        ({ kind, workload, replicas }) =>
          `${kind} ${workload}: ${replicas === 1 ? 'its only pod' : `all ${replicas} pods`}`,
      ),
      subjects,
    },
  );
}
