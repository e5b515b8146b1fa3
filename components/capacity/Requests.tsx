import Box from '@mui/material/Box';
import Typography from '@mui/material/Typography';
import { sumBy } from 'es-toolkit';
import type { ReactNode } from 'react';
import { useSlow } from '@/components/data/api';
import { useCluster } from '@/components/data/cluster';
import { useLocalListing } from '@/components/data/local-listing';
import { ALL_GROUPS } from '@/components/nodes/GroupCapacity';
import { Meter } from '@/components/nodes/Meter';
import { DataTable, type Column } from '@/components/ui/DataTable';
import { EmptyState } from '@/components/ui/EmptyState';
import { GroupLink } from '@/components/ui/GroupLink';
import { Section } from '@/components/ui/Section';
import { clusterUrl } from '@/lib/api/route-url';
import type { GroupCapacity } from '@/lib/features/nodes/capacity';
import { formatShare, MEASURE_LABELS } from '@/lib/features/nodes/wording/load';
import { formatAmount } from '@/lib/kube/quantity';
import { Figure, FIGURES } from './Figure';

const MEASURES = ['cpu', 'memory'] as const;

interface Amount {
  label: string;
  measure: (typeof MEASURES)[number];
  of(group: GroupCapacity): number | undefined;
}

function Share({ part, whole, measure }: { part: number; whole: number; measure: string }): ReactNode {
  return (
    <span style={{ whiteSpace: 'nowrap' }}>
      {formatAmount(measure, part)} of {formatAmount(measure, whole)}
      <Box component="span" sx={{ display: 'inline-block', width: 44, mr: 1, color: 'text.secondary' }}>
        {' '}
        {formatShare(part / whole)}
      </Box>
      <Meter share={part / whole} width={56} />
    </span>
  );
}

export function Requests(): ReactNode {
  const cluster = useCluster();
  const list = useLocalListing((view) => clusterUrl(cluster, 'capacity', { ...view, ...ALL_GROUPS }));
  const usage = useSlow(clusterUrl(cluster, 'usage', ALL_GROUPS)).data;
  const { data, error } = list.query;
  const amounts = MEASURES.flatMap((measure): Amount[] => {
    const requests = {
      label: `${MEASURE_LABELS[measure]} that pods request`,
      measure,
      of: ({ requested }: GroupCapacity) => requested?.[measure],
    };
    const used = ({ name, kind }: GroupCapacity): number | undefined =>
      usage?.items.find((row) => row.name === name && row.kind === kind)?.used?.[measure];
    return usage?.total
      ? [requests, { label: `${MEASURE_LABELS[measure]} really in use`, measure, of: used }]
      : [requests];
  });
  const columns: Column<GroupCapacity>[] = [
    { label: 'Group', sort: 'name', cell: ({ name }) => <GroupLink name={name} /> },
    ...amounts.map(({ label, measure, of }): Column<GroupCapacity> => ({
      label,
      align: 'right',
      cell(group) {
        const [part, whole] = [of(group), group.allocatable[measure]];
        return whole === 0 ? null : part === undefined ? (
          'unknown'
        ) : (
          <Share part={part} whole={whole} measure={measure} />
        );
      },
    })),
  ];
  const groups = data?.items ?? [];
  const isLoading = !error && (!data || data.state === 'loading');
  return (
    <Section title="Requests and use">
      <Box sx={FIGURES}>
        {amounts.map(({ label, measure, of }) => {
          const whole = sumBy(groups, ({ allocatable }) => allocatable[measure]);
          const part = sumBy(groups, (group) => of(group) ?? NaN);
          if (!(part / whole >= 0))
            return <Figure key={label} label={label} value={isLoading ? undefined : 'Unknown'} />;
          return (
            <Figure
              key={label}
              label={label}
              value={
                <>
                  {formatShare(part / whole)} <Meter share={part / whole} width={110} />
                </>
              }
            >
              {formatAmount(measure, part)} of {formatAmount(measure, whole)} allocatable, in all groups
            </Figure>
          );
        })}
      </Box>
      <DataTable
        label="Groups"
        list={list}
        columns={columns}
        keyOf={({ kind, name }) => `${kind}/${name}`}
        empty={<EmptyState title="This cluster has no groups" />}
      />
      <Typography variant="body2" color="textSecondary">
        The scheduler goes by what pods request, and not by what they use.{' '}
        {usage?.total === null && usage.reason}
      </Typography>
    </Section>
  );
}
