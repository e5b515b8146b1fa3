/** What a kubelet configuration leaves for pods. */
import { type Fields } from '@/lib/base/path';
import { parseQuantity } from '@/lib/kube/quantity';
import { exact, type Resources } from '@/lib/kube/requests';
import { automaticReserve } from './automatic-reserve';
import { effectiveAt, type Platform } from './fields';
import { percentIn } from './value-type';

export interface Sized {
  capacity: Resources;
  allocatable: Resources;
}

export interface KubeletShift {
  before: Fields;
  after: Fields;
  platform: Platform;
  /** Whether OpenShift sizes the system reserve by the node. */
  automaticReserve?: { before: boolean; after: boolean };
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
export function allocatableAfter({ capacity, allocatable }: Sized, shift: KubeletShift): Resources {
  const configAt = (time: 'before' | 'after'): Fields =>
    shift.automaticReserve?.[time]
      ? { ...shift[time], systemReserved: automaticReserve(capacity) }
      : shift[time];
  const [before, after, platform] = [configAt('before'), configAt('after'), shift.platform];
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
