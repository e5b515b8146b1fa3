/** Works out a cluster's resilience and savings in slices, once for all who may see the same of it. */
import { setImmediate as nextTurn } from 'node:timers/promises';
import { pickBy } from 'es-toolkit';
import { LRUCache } from 'lru-cache';
import { oncePer } from '@/lib/base/collections';
import { runInSlices } from '@/lib/base/steps';
import { conduct, emptyStudy, type Study } from '@/lib/features/capacity/study';
import type { WorkloadView } from '@/lib/foresight/workload-view';
import { clusterKey, isLocal, type ClusterRef } from '@/lib/kube/cluster-ref';
import type { DataState } from '@/lib/kube/data-state';
import type { Session } from '@/server/fleet/session';
import { errorMessage } from '@/server/kube/error';
import { waitAtMost } from '@/server/kube/waiting';
import { readCluster, type ClusterView } from '@/server/readers/management';
import { readNodes, readPlacement } from '@/server/readers/workload';
import { readWorkloadView } from '@/server/readers/workload-view';
import type { Settings } from '@/server/settings';

/** A result serves for this many times as long as it took, so that looking at it takes a tenth of a core at most. */
const REST = 10;
const PATIENCE_MS = 1_500;

type Part = keyof Study['done'];

interface Job {
  study: Study;
  /** Shown while this one runs. */
  earlier?: Study;
  /** Settles when that part is done, or the job has failed. */
  ready: Record<Part, Promise<void>>;
  freshUntil: number;
  failure?: unknown;
}

function start(view: WorkloadView, cluster: ClusterView | undefined, earlier: Study | undefined): Job {
  const [study, began] = [emptyStudy(), performance.now()];
  let announce = (): void => undefined;
  const failuresKnown = new Promise<void>((resolve) => (announce = resolve));
  const betweenSlices = (): Promise<void> => {
    if (study.done.failures) announce();
    return nextTurn();
  };
  const ended = runInSlices(conduct(study, view, cluster), betweenSlices)
    .catch((error: unknown) => void (job.failure = error))
    .finally(() => {
      job.freshUntil = began + REST * (performance.now() - began);
    });
  const ready = { failures: Promise.race([failuresKnown, ended]), savings: ended };
  const job: Job = { study, earlier, ready, freshUntil: Infinity };
  return job;
}

/** By console. Each request has a `fleet` of its own, which notes what it reads. */
const jobsOf = oncePer<Settings, LRUCache<string, Job>>(() => new LRUCache({ max: 20 }));

/** `study` is missing unless the caller sees all nodes and pods. It may still be filling. */
export async function readStudy(
  session: Session,
  ref: ClusterRef,
  part: Part,
): Promise<{ study?: Study; state: DataState }> {
  const [{ view: cluster, state: clusterState }, view] = await Promise.all([
    readCluster(session, ref),
    readWorkloadView(session, ref, { groupChanges: [] }),
  ]);
  if ('gap' in view || view.gaps.pods) {
    const states = [(await readNodes(session, ref)).state, (await readPlacement(session, ref)).state];
    return {
      state: states.find(({ status }) => status !== 'live') ?? {
        status: 'partial',
        reason: 'Some pods could not be read.',
      },
    };
  }
  // Whoever sees less than everything gets a result of their own.
  const isWhole =
    (isLocal(ref) || clusterState.status === 'live') &&
    !!view.namespaces &&
    !Object.values(view.gaps).some(Boolean);
  const key = JSON.stringify([
    clusterKey(ref),
    isWhole ? Object.keys(pickBy(view.storage, Boolean)) : session.caller,
  ]);
  const jobs = jobsOf(session.settings);
  const last = jobs.get(key);
  const job =
    last && performance.now() < last.freshUntil
      ? last
      : start(view, cluster, last?.failure ? undefined : last?.study);
  jobs.set(key, job);
  await waitAtMost(PATIENCE_MS, job.ready[part]);
  if (job.failure) throw new Error(errorMessage(job.failure), { cause: job.failure });
  const state: DataState = view.gaps.volumes
    ? { status: 'partial', reason: 'The volumes could not be read, so they were not checked.' }
    : { status: 'live' };
  return { study: job.study.done[part] ? job.study : (job.earlier ?? job.study), state };
}
