import Box from '@mui/material/Box';
import type { ReactNode } from 'react';
import { useLive } from '@/components/data/api';
import { useCluster } from '@/components/data/cluster';
import { RankingTable } from '@/components/ranking/RankingTable';
import { QueryError, StateNotice } from '@/components/ui/StateNotice';
import { clusterUrl } from '@/lib/api/route-url';
import { isLocal } from '@/lib/kube/cluster-ref';
import DiagnosisDetail from './DiagnosisDetail';
import { Summary } from './Summary';

/** The dialog around it was the click, so the evidence is open from the start. */
export function PodDiagnosis({ namespace, name }: { namespace: string; name: string }): ReactNode {
  const cluster = useCluster();
  const query = useLive(clusterUrl(cluster, 'pods/:namespace/:pod/diagnoses', { namespace, pod: name }));
  if (query.error) return <QueryError query={query} />;
  const diagnoses = query.data?.items ?? [];
  const unscheduled = diagnoses.some(({ cause }) => cause === 'unschedulable' || cause === 'unknown');
  return (
    <>
      {diagnoses.map((diagnosis) => (
        <Box key={diagnosis.id}>
          <Summary diagnosis={diagnosis} />
          <DiagnosisDetail diagnosis={diagnosis} />
        </Box>
      ))}
      {unscheduled && !isLocal(cluster) ? (
        <RankingTable subject={{ namespace, pod: name }} />
      ) : (
        <StateNotice subject="Diagnoses" freshness={query.data} />
      )}
    </>
  );
}
