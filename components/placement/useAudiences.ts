import { useLive } from '@/components/data/api';
import { useCluster } from '@/components/data/url-state';
import { isEmptyRule, NO_RULE } from '@/lib/placement/rule';
import type { WorkloadListing } from '@/lib/placement/view';
import { nameList } from '@/lib/text';
import { apiUrl } from '@/lib/urls';
import type { Audience } from './ResolvedTerms';

/** Whom a namespace's terms reach. Workloads with the same terms of their own stand together. */
export function useAudiences(namespace: string | undefined): Audience[] {
  const cluster = useCluster();
  const { data } = useLive<WorkloadListing>(namespace && apiUrl.cluster(cluster, ['placement', namespace]));
  const alike = new Map<string, Omit<Audience, 'label'> & { names: string[] }>();
  for (const { name, own, nodeSelector } of data?.items ?? []) {
    if (isEmptyRule(own) && Object.keys(nodeSelector).length === 0) continue;
    const id = JSON.stringify([own, nodeSelector]);
    alike.set(id, { own, nodeSelector, names: [...(alike.get(id)?.names ?? []), name] });
  }
  return [
    { label: 'A workload with no terms of its own', own: NO_RULE, nodeSelector: {} },
    ...[...alike.values()].map(({ names, ...terms }) => ({ label: nameList(names, 4), ...terms })),
  ];
}
