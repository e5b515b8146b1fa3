import { useLive } from '@/components/data/api';
import { useCluster } from '@/components/data/cluster';
import { clusterUrl } from '@/lib/api/route-url';
import { groupKey } from '@/lib/diagnosis/diagnosis';
import type { DiagnosisView } from '@/lib/features/diagnosis/diagnosis-view';

/** An outage can leave a line for each of a thousand nodes. */
const PAGE_QUERY = { perGroup: 10, limit: 5000 };

interface GroupDiagnoses {
  diagnoses: DiagnosisView[];
  omitted: number;
  error: Error | null;
}

/** Every card asks at the same address, so one request serves the page. */
export function useGroupDiagnoses(group: { name: string; kind: string }): GroupDiagnoses {
  const { data, error } = useLive(clusterUrl(useCluster(), 'diagnoses', PAGE_QUERY));
  const key = groupKey(group);
  return {
    diagnoses: data?.items.filter((diagnosis) => groupKey(diagnosis.group) === key) ?? [],
    omitted: data?.omitted[key] ?? 0,
    error,
  };
}
