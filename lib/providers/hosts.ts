import { plural } from '@/lib/base/text';
import type { StringMap } from '@/lib/kube/object';
import { selectorMatches } from '@/lib/kube/selector';

/** A machine that exists already, for a group to claim. */
export interface Host {
  labels: StringMap;
  free: boolean;
  /** The name of the infrastructure machine that has it. */
  claimedBy?: string;
}

/** Nothing where the hosts are not known: unknown is not zero. */
export function describeMatchingHosts(selector: unknown, hosts: Host[] | undefined): string | undefined {
  if (!hosts) return undefined;
  const matching = hosts.filter(({ labels }) => selectorMatches(selector ?? {}, labels));
  const free = matching.filter((host) => host.free).length;
  const taken = matching.length - free;
  const count = `${free || 'No'} ${plural(free, 'free host matches', 'free hosts match')}`;
  return taken > 0 ? `${count}, and ${taken} in use.` : `${count}.`;
}
