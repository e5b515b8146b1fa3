/** What a kubelet configuration leaves for pods. */
import { type Fields } from '@/lib/kube/path';
import { parseQuantity } from '@/lib/kube/quantity';
import { exact, type Resources } from '@/lib/scheduling/requests';
import { effectiveAt, type Platform } from './fields';
import { percentIn } from './rules';

export interface Sized {
  capacity: Resources;
  allocatable: Resources;
}

export interface KubeletShift {
  before: Fields;
  after: Fields;
  platform: Platform;
}

const SIGNALS = { cpu: undefined, memory: 'memory.available', 'ephemeral-storage': 'nodefs.available' };

function withheld(
  config: Fields,
  platform: Platform,
  resource: keyof typeof SIGNALS,
  capacity: number,
): number {
  const signal = SIGNALS[resource];
  const paths = [
    ['systemReserved', resource],
    ['kubeReserved', resource],
    ...(signal ? [['evictionHard', signal]] : []),
  ];
  return paths
    .map((path) => effectiveAt(config, path, platform))
    .reduce<number>(
      (sum, value) => sum + (parseQuantity(value) ?? Math.round((capacity * (percentIn(value) ?? 0)) / 100)),
      0,
    );
}

/** It goes by the difference, since a node may also have reserves from a source that cannot be seen. */
export function allocatableAfter(
  { capacity, allocatable }: Sized,
  { before, after, platform }: KubeletShift,
): Resources {
  const next = { ...allocatable };
  for (const resource of Object.keys(SIGNALS) as (keyof typeof SIGNALS)[]) {
    const [now, whole = now] = [allocatable[resource], capacity[resource]];
    if (now === undefined || whole === undefined || whole === Infinity) continue;
    const growth = withheld(before, platform, resource, whole) - withheld(after, platform, resource, whole);
    next[resource] = exact(Math.min(Math.max(now + growth, 0), Math.max(whole, now)));
  }
  if (before.maxPods !== after.maxPods) next.pods = Number(effectiveAt(after, ['maxPods'], platform));
  return next;
}
