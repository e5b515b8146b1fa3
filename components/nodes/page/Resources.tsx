import Typography from '@mui/material/Typography';
import type { ReactNode } from 'react';
import { usePolled } from '@/components/data/api';
import { useCluster } from '@/components/data/cluster';
import { Meter } from '@/components/nodes/Meter';
import { clusterUrl } from '@/lib/api/route-url';
import { formatShare, MEASURE_LABELS } from '@/lib/features/nodes/wording/load';
import { formatAmount } from '@/lib/kube/quantity';
import { measuresOf, type Amounts, type Load, type Measure } from '@/lib/features/nodes/load';
import { FactTable, Section } from '@/components/ui/Section';

export function Resources({
  node,
  load: { requested, allocatable },
}: {
  node: string;
  load: Load;
}): ReactNode {
  const { data, error } = usePolled(clusterUrl(useCluster(), 'nodes/:node/usage', { node }));
  const used: Partial<Amounts> | undefined = data && 'cpu' in data ? data : undefined;
  const whyNoUse = error?.message ?? (data && 'unknown' in data ? data.unknown : undefined);

  function part(measure: Measure, amount: number | undefined): ReactNode {
    if (amount === undefined) return undefined;
    const share = allocatable[measure] > 0 ? amount / allocatable[measure] : 0;
    return (
      <span style={{ whiteSpace: 'nowrap' }}>
        <Meter share={share} width={56} /> {formatAmount(measure, amount)} ({formatShare(share)})
      </span>
    );
  }

  return (
    <Section title="Resources">
      <FactTable
        label="Resources"
        headings={['Resource', 'Requested', ...(used ? ['In use'] : []), 'Allocatable']}
        rows={measuresOf(allocatable, requested).map((measure) => [
          MEASURE_LABELS[measure],
          part(measure, requested?.[measure]) ?? 'unknown',
          ...(used ? [part(measure, used[measure])] : []),
          formatAmount(measure, allocatable[measure]),
        ])}
      />
      {whyNoUse && (
        <Typography variant="body2" color="textSecondary">
          Use is not shown. {whyNoUse}
        </Typography>
      )}
    </Section>
  );
}
