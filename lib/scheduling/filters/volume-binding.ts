import type { Claim } from '@/lib/kube/claim';
import { isReachableFrom } from '@/lib/kube/volume';
import type { ClaimProblem, Misfit } from '@/lib/scheduling/fit';
import type { SchedulingPod } from '@/lib/scheduling/pod';
import type { Storage } from '@/lib/scheduling/storage';
import { bindingMisfits, waitingClaimsOf } from '@/lib/scheduling/volume-binder';
import type { Filter } from './filter';

/** What keeps the claim's pod off every node. */
function problemOf(claim: Claim | undefined, storage: Storage): ClaimProblem | undefined {
  if (!claim) return 'missing';
  if (claim.phase === 'Lost') return 'lost';
  if (claim.deleting) return 'deleting';
  if (claim.bound) return storage.volumeOf(claim) ? undefined : 'lost';
  const storageClass = storage.classOf(claim);
  if (storageClass?.waitsForFirstConsumer && !claim.volumeName) return undefined;
  return isAboutToBeProvisioned(claim, storage) ? undefined : 'unbound';
}

/** A claim that is yet to be made, in a class that provisions at once, has a volume moments later. */
function isAboutToBeProvisioned(claim: Claim, storage: Storage): boolean {
  const storageClass = storage.classOf(claim);
  return !claim.uid && !claim.bound && !!storageClass?.provisioner && !storageClass.waitsForFirstConsumer;
}

function canJudge({ namespace, claims = [] }: SchedulingPod, storage: Storage): boolean {
  if (!storage.knows('claims', 'volumes')) return false;
  return storage.knows('classes') || claims.every((each) => storage.claim(namespace, each)?.bound);
}

/** Each claim needs a volume that the node can reach: the one that it is bound to, or one that it can get there. */
export const volumeBinding: Filter = {
  name: 'VolumeBinding',
  preFilter(pod, { storage }) {
    if (!pod.claims || !canJudge(pod, storage)) return undefined;
    const claims = pod.claims.map((each) => ({ name: each.name, claim: storage.claim(pod.namespace, each) }));
    const problems = claims.flatMap(({ name, claim }): Misfit | [] => {
      const problem = problemOf(claim, storage);
      return problem ? { kind: 'claim', claim: name, problem } : [];
    });
    if (problems.length > 0) return () => problems;

    const tied = claims.flatMap(({ name, claim }) => {
      const volume = claim && storage.volumeOf(claim);
      if (!volume?.terms) return [];
      return { kind: 'volume-affinity' as const, claim: name, volume: volume.name, terms: volume.terms };
    });
    const waiting = waitingClaimsOf(pod, storage);
    return ({ host }) => {
      const unreachable = tied.filter((each) => !isReachableFrom(each, host));
      return waiting.length > 0 ? [...unreachable, ...bindingMisfits(waiting, host, storage)] : unreachable;
    };
  },
  unchecked(pod, { storage }) {
    if (!pod.claims) return undefined;
    if (!canJudge(pod, storage)) return 'volumes';
    const mayLackRoom = waitingClaimsOf(pod, storage).some(
      ({ storageClass: { provisioner } }) =>
        provisioner &&
        (!storage.knows('csiDrivers') ||
          (storage.tracksCapacity(provisioner) && !storage.knows('capacities'))),
    );
    return mayLackRoom ? 'storage capacity' : undefined;
  },
};
