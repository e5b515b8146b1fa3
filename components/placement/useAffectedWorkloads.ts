import { groupBy } from 'es-toolkit';
import { useLive } from '@/components/data/api';
import { useCluster } from '@/components/data/cluster';
import { clusterUrl } from '@/lib/api/route-url';
import { isEmptyRule, NO_RULE, type Rule } from '@/lib/features/placement/rule';
import { nameList } from '@/lib/base/text';
import type { WorkloadsWithTerms } from './ResolvedTerms';

/** Whom a namespace's terms reach. Workloads with the same terms of their own stand together. */
export function useAffectedWorkloads(
  namespace: string | undefined,
  { skipDaemonSets }: Rule,
): WorkloadsWithTerms[] {
  const cluster = useCluster();
  const { data } = useLive(
    namespace ? clusterUrl(cluster, 'placement/:namespace', { namespace }) : undefined,
  );
  const reached = (data?.items ?? []).filter(({ kind }) => !skipDaemonSets || kind !== 'DaemonSet');
  const withTerms = reached.filter(
    ({ own, nodeSelector }) => !isEmptyRule(own) || Object.keys(nodeSelector).length > 0,
  );
  const alike = groupBy(withTerms, ({ own, nodeSelector }) => JSON.stringify([own, nodeSelector]));
  return [
    { label: 'A workload with no terms of its own', own: NO_RULE, nodeSelector: {} },
    ...Object.values(alike).flatMap((rows) =>
      rows.slice(0, 1).map(({ own, nodeSelector }) => ({
        label: nameList(
          rows.map(({ name }) => name),
          4,
        ),
        own,
        nodeSelector,
      })),
    ),
  ];
}
