import Box from '@mui/material/Box';
import Typography from '@mui/material/Typography';
import type { ReactNode } from 'react';
import { useFrequent } from '@/components/data/api';
import { useCluster } from '@/components/data/cluster';
import { useLocalListing } from '@/components/data/local-listing';
import { useReview } from '@/components/review/ReviewProvider';
import { ActionButton } from '@/components/ui/ActionButton';
import { DataTable, type Column } from '@/components/ui/DataTable';
import { EmptyState } from '@/components/ui/EmptyState';
import { GroupLink } from '@/components/ui/GroupLink';
import { SecondaryText } from '@/components/ui/SecondaryText';
import { Section } from '@/components/ui/Section';
import { clusterUrl } from '@/lib/api/route-url';
import { count } from '@/lib/base/text';
import type { Saving, SavingRow } from '@/lib/features/capacity/view';
import { formatBytes } from '@/lib/kube/quantity';

function describeSaving({ savedCpus, savedBytes }: Saving): string {
  const parts = [
    [savedCpus, count(Math.abs(savedCpus), 'vCPU')],
    [savedBytes, `${formatBytes(Math.abs(savedBytes))} of memory`],
  ] as const;
  const withSign = (sign: number): string =>
    parts.flatMap(([amount, text]) => (Math.sign(amount) === sign ? text : [])).join(' and ');
  if (savedCpus === 0 && savedBytes === 0) return 'It takes as many vCPUs and as much memory as today.';
  return [
    withSign(1) && `It saves ${withSign(1)}.`,
    withSign(-1) && `It takes another ${withSign(-1)}.`,
  ].join(' ');
}

function Options({ name, kind, options, message }: SavingRow): ReactNode {
  const cluster = useCluster();
  const review = useReview();
  if (message) return <SecondaryText>{message}</SecondaryText>;
  return options.map((option) => (
    <Box
      key={option.size}
      sx={{ display: 'flex', alignItems: 'center', justifyContent: 'space-between', gap: 1 }}
    >
      <span>
        <b>{option.nodes === 0 ? 'No nodes' : `${option.nodes} × ${option.size}`}</b>.{' '}
        {describeSaving(option)}
      </span>
      <ActionButton
        aria-label={`Review ${option.nodes} × ${option.size} for ${name}`}
        onClick={() =>
          review({
            cluster,
            change: { type: 'configure-group', group: { name, kind }, from: option.from, to: option.to },
          })
        }
      >
        Review
      </ActionButton>
    </Box>
  ));
}

const COLUMNS: Column<SavingRow>[] = [
  { label: 'Group', sort: 'name', cell: ({ name }) => <GroupLink name={name} /> },
  {
    label: 'Today',
    cell: ({ nodes, size }) => (
      <span style={{ whiteSpace: 'nowrap' }}>{`${nodes} × ${size ?? 'an unknown size'}`}</span>
    ),
  },
  { label: 'The smallest count and size', cell: (row) => <Options {...row} /> },
];

export function Savings(): ReactNode {
  const cluster = useCluster();
  const list = useLocalListing((view) => clusterUrl(cluster, 'savings', view), useFrequent);
  return (
    <Section title="How small can each group be?">
      <DataTable
        label="Sizes"
        list={list}
        columns={COLUMNS}
        keyOf={({ kind, name }) => `${kind}/${name}`}
        empty={<EmptyState title="This cluster has no worker groups" />}
      />
      <Typography variant="body2" color="textSecondary">
        Each group must hold the pods that it has now by itself, also after the loss of one node. This goes by
        what the pods request today, so leave room for growth and for peaks.
      </Typography>
    </Section>
  );
}
