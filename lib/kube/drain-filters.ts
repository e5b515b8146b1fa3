/** Which pods a drain takes, by the filters of `kubectl drain --ignore-daemonsets`. */
import type { DrainPermissions } from './drain-record';
import { isFinished, type Pod } from './pod';

export type EvictionRisk = keyof DrainPermissions;

export const EVICTION_RISKS: EvictionRisk[] = ['localData', 'unmanaged'];

/** The flag with which `kubectl drain` accepts each risk. */
export const KUBECTL_DRAIN_FLAGS: Record<EvictionRisk, string> = {
  localData: '--delete-emptydir-data',
  unmanaged: '--force',
};

/** Why a pod belongs to its node, if it does. A drained node still has these. */
export function whyItStays(pod: Pod): 'mirror' | 'daemon-set' | undefined {
  if (pod.mirror) return 'mirror';
  return pod.owner?.kind === 'DaemonSet' && !isFinished(pod) ? 'daemon-set' : undefined;
}

/** What an eviction would cost. A pod that has ended, or is on its way out, has nothing more to lose. */
export function risksOf(pod: Pod): EvictionRisk[] {
  if (whyItStays(pod) || isFinished(pod) || pod.deleting) return [];
  const applies: Record<EvictionRisk, boolean> = { localData: !!pod.emptyDir, unmanaged: !pod.owner };
  return EVICTION_RISKS.filter((risk) => applies[risk]);
}

/** A drain leaves a pod on its node while any of these remain. */
export function unacceptedRisks(pod: Pod, permissions: DrainPermissions): EvictionRisk[] {
  return risksOf(pod).filter((risk) => !permissions[risk]);
}
