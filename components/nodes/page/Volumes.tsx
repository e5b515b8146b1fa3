import Skeleton from '@mui/material/Skeleton';
import Typography from '@mui/material/Typography';
import type { ReactNode } from 'react';
import { useLive } from '@/components/data/api';
import { useCluster } from '@/components/data/cluster';
import { FactTable, Section } from '@/components/ui/Section';
import { QueryError, StateNotice } from '@/components/ui/StateNotice';
import { Status, type Tone } from '@/components/ui/Status';
import { clusterUrl } from '@/lib/api/route-url';
import { nameOfVolume, type VolumeFate } from '@/lib/features/nodes/volume-row';
import { describeWorkload } from '@/lib/foresight/wording/phrases';
import { formatBytes } from '@/lib/kube/quantity';

const FATES: Record<VolumeFate, [Tone, string]> = {
  destroyed: ['warning', 'Destroyed with it'],
  'may-be-destroyed': ['warning', 'May be destroyed with it'],
  'on-other-nodes': ['good', 'Kept on other nodes'],
  kept: ['good', 'Kept'],
  ephemeral: ['info', 'Deleted with its pod'],
  unknown: ['unknown', 'Not known'],
};

export function Volumes({ node }: { node: string }): ReactNode {
  const query = useLive(clusterUrl(useCluster(), 'nodes/:node/volumes', { node }));
  const { data } = query;
  return (
    <Section title="Volumes">
      <QueryError query={query} />
      {query.isPending && <Skeleton variant="rounded" height={72} />}
      <StateNotice subject="Volumes" freshness={data} />
      {data && data.items.length > 0 && (
        <FactTable
          label="Volumes"
          headings={['Claim or volume', 'Size', 'Storage class', 'Used by', 'When the machine goes']}
          rows={data.items.map((row) => [
            nameOfVolume(row),
            row.bytes === null ? undefined : formatBytes(row.bytes),
            row.volume ? row.storageClass : row.path && 'hostPath',
            row.workloads.map(describeWorkload).join(', ') || 'No pod',
            <Status key="fate" tone={FATES[row.fate][0]}>
              {FATES[row.fate][1]}
            </Status>,
          ])}
        />
      )}
      {data?.state === 'live' && data.total === 0 && (
        <Typography variant="body2" color="textSecondary">
          This node holds no volume, and its pods use no claim.
        </Typography>
      )}
    </Section>
  );
}
