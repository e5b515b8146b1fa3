import Box from '@mui/material/Box';
import type { ReactNode } from 'react';
import { useLivePart } from '@/components/data/api';
import { useCluster } from '@/components/data/cluster';
import { clusterUrl } from '@/lib/api/route-url';
import { describeLoad, MEASURE_LABELS } from '@/lib/features/nodes/wording/load';
import { formatAmount } from '@/lib/kube/quantity';
import { count } from '@/lib/base/text';
import type { GroupCapacity as Capacity } from '@/lib/features/nodes/capacity';
import { measuresOf, shareOf } from '@/lib/features/nodes/load';
import { Meter } from './Meter';

export const ALL_GROUPS = { limit: 5000 };

function describeHeadroom({ headroom, maxNodes }: Capacity): string | undefined {
  if (maxNodes === null) return undefined;
  const amounts =
    headroom &&
    measuresOf(headroom).map(
      (measure) => `${MEASURE_LABELS[measure]} ${formatAmount(measure, headroom[measure])}`,
    );
  return `Headroom at ${count(maxNodes, 'node')}: ${amounts?.join(' · ') ?? 'unknown'}`;
}

interface Props {
  name: string;
  kind: string;
}

/** All groups of a page share one request. */
export function useGroupCapacity({ name, kind }: Props): Capacity | undefined {
  const url = clusterUrl(useCluster(), 'capacity', ALL_GROUPS);
  return useLivePart(url, ({ items }) => items.find((item) => item.name === name && item.kind === kind)).data;
}

/** What a group's pods request, against what is allocatable. */
export function GroupCapacity(group: Props): ReactNode {
  const capacity = useGroupCapacity(group);
  if (!capacity) return null;
  const { allocatable, requested } = capacity;
  const hasNodes = Object.values(allocatable).some((amount) => amount > 0);
  return (
    <Box
      role="group"
      aria-label="Capacity"
      sx={{ display: 'flex', flexWrap: 'wrap', columnGap: 2, color: 'text.secondary' }}
    >
      {hasNodes && <span>Pods request:</span>}
      {hasNodes &&
        measuresOf(allocatable, requested).map((measure) => {
          const share = shareOf(capacity, measure);
          return (
            <span key={measure}>
              {MEASURE_LABELS[measure]} {describeLoad(capacity, measure)}{' '}
              {share !== undefined && <Meter share={share} />}
            </span>
          );
        })}
      <span>{describeHeadroom(capacity)}</span>
    </Box>
  );
}
