import type { Demands, HostPort } from '@/lib/kube/demands';
import { exact, type Resources } from '@/lib/kube/requests';

/** What the pods on a node hold. Pods that are terminating count; those that have finished do not. */
export interface Load {
  pods: number;
  requested: Resources;
  hostPorts: HostPort[];
}

export function addToLoad(load: Load, { requests, hostPorts = [] }: Demands): void {
  load.pods++;
  for (const name in requests)
    load.requested[name] = exact((load.requested[name] ?? 0) + (requests[name] ?? 0));
  load.hostPorts.push(...hostPorts);
}

export function copyOfLoad({ pods, requested, hostPorts }: Load): Load {
  return { pods, requested: { ...requested }, hostPorts: [...hostPorts] };
}

export function loadOf(pods: readonly Demands[]): Load {
  const load: Load = { pods: 0, requested: {}, hostPorts: [] };
  for (const demands of pods) addToLoad(load, demands);
  return load;
}
