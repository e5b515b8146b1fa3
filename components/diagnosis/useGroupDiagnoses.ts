import { useLivePart } from '@/components/data/api';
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
  const key = groupKey(group);
  const { data, error } = useLivePart(
    clusterUrl(useCluster(), 'diagnoses', PAGE_QUERY),
    ({ items, omitted }) => ({
      diagnoses: items.filter((diagnosis) => groupKey(diagnosis.group) === key),
      omitted: omitted[key] ?? 0,
    }),
  );
  return { diagnoses: [], omitted: 0, ...data, error };
}
