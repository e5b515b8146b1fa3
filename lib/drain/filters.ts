/** Which pods a drain takes, by the filters of `kubectl drain --ignore-daemonsets`. */
import { isFinished, type Pod } from '@/lib/kube/pod';
import type { Consent } from './record';

export type Risk = keyof Consent;

export const RISK_NAMES: Risk[] = ['localData', 'unmanaged'];

/** `cost` follows "would", and `label` asks for consent. */
export const RISKS: Record<Risk, { flag: string; cost: string; label: string }> = {
  localData: {
    flag: '--delete-emptydir-data',
    cost: 'lose local data (emptyDir)',
    label: 'Evict pods with local data',
  },
  unmanaged: {
    flag: '--force',
    cost: 'be gone for good, having no controller',
    label: 'Evict pods without a controller',
  },
};

/** Why a pod belongs to its node, if it does. A drained node still has these. */
export function whyItStays(pod: Pod): string | undefined {
  if (pod.mirror) return 'mirror pod';
  return pod.owner?.kind === 'DaemonSet' && !isFinished(pod) ? 'DaemonSet pod' : undefined;
}

/** What an eviction would cost. A pod that has ended, or is on its way out, has nothing more to lose. */
export function risksOf(pod: Pod): Risk[] {
  if (whyItStays(pod) || isFinished(pod) || pod.deleting) return [];
  return [...(pod.emptyDir ? (['localData'] as const) : []), ...(pod.owner ? [] : (['unmanaged'] as const))];
}

/** Why a pod is left for lack of consent, if it is. */
export function whyItIsLeft(pod: Pod, consent: Consent): string | undefined {
  const open = risksOf(pod).filter((risk) => !consent[risk]);
  return open.length > 0 ? `It would ${open.map((risk) => RISKS[risk].cost).join(' and ')}.` : undefined;
}
