import Alert from '@mui/material/Alert';
import Box from '@mui/material/Box';
import ToggleButton from '@mui/material/ToggleButton';
import ToggleButtonGroup from '@mui/material/ToggleButtonGroup';
import Typography from '@mui/material/Typography';
import { capitalize, partition } from 'es-toolkit';
import { parseAsStringLiteral } from 'nuqs';
import type { ReactNode } from 'react';
import { useFrequent } from '@/components/data/api';
import { useCluster } from '@/components/data/cluster';
import { useListing, type FiltersOf } from '@/components/data/listing';
import { WorkloadObjectLink } from '@/components/diagnosis/WorkloadObjectLink';
import { DataTable, type Column } from '@/components/ui/DataTable';
import { EmptyState } from '@/components/ui/EmptyState';
import { GroupLink } from '@/components/ui/GroupLink';
import { NodeLink } from '@/components/ui/NodeLink';
import { SecondaryText } from '@/components/ui/SecondaryText';
import { Section } from '@/components/ui/Section';
import { Status } from '@/components/ui/Status';
import { clusterUrl } from '@/lib/api/route-url';
import { groupBy } from '@/lib/base/collections';
import { count, nameList, plural } from '@/lib/base/text';
import {
  FAILURE_KINDS,
  type FailureKind,
  type FailureRow,
  type OneZone,
  type ResilienceListing,
} from '@/lib/features/capacity/view';
import { qualifiedName } from '@/lib/plan/subject';
import { Figure, FIGURES } from './Figure';

const FILTERS = { kind: parseAsStringLiteral(FAILURE_KINDS) } satisfies FiltersOf<'resilience'>;
const MOST_LINES = 4;

function Verdict({ survives, certain, stranded }: FailureRow): ReactNode {
  if (survives === null) return <Status tone="unknown">Not checked</Status>;
  if (survives)
    return certain ? (
      <Status tone="good">All pods run again</Status>
    ) : (
      <Status tone="unknown">Not all was checked</Status>
    );
  if (!certain) return <Status tone="warning">Pods may stay Pending</Status>;
  return stranded.some(({ down }) => down) ? (
    <Status tone="error">A workload stays down</Status>
  ) : (
    <Status tone="warning">Pods stay Pending</Status>
  );
}

function Consequences({ stranded, mayStrandMore, interrupted, losesControlPlane }: FailureRow): ReactNode {
  const rest = stranded.slice(MOST_LINES);
  return (
    <Box sx={{ display: 'grid', gap: 0.25, py: 0.5, overflowWrap: 'anywhere' }}>
      {losesControlPlane && (
        <Status tone="error">
          The control plane loses its majority. No pod is scheduled until you restore it.
        </Status>
      )}
      {stranded.slice(0, MOST_LINES).map((workload) => (
        <div key={`${workload.kind}/${qualifiedName(workload)}`}>
          <WorkloadObjectLink object={workload} underline="always" />{' '}
          {workload.down ? 'is down' : `lacks ${workload.pods} of its ${workload.replicas} pods`}.{' '}
          <SecondaryText>{workload.message}</SecondaryText>
        </div>
      ))}
      {rest.length > 0 && (
        <div>Pods of {nameList(rest.map(qualifiedName), rest.length)} find no node either.</div>
      )}
      {mayStrandMore && (
        <div>More workloads may be affected. Only the first {stranded.length} are named.</div>
      )}
      {interrupted.length > 0 && (
        <SecondaryText>
          {nameList(interrupted.map(qualifiedName))}{' '}
          {plural(interrupted.length, 'is down until its', 'are down until their')} pods run again.
        </SecondaryText>
      )}
    </Box>
  );
}

const COLUMNS: Column<FailureRow>[] = [
  { label: 'Loss', sort: 'kind', cell: ({ kind }) => capitalize(kind) },
  {
    label: 'Name',
    sort: 'name',
    cell: ({ kind, name }) =>
      ({ node: <NodeLink name={name} />, group: <GroupLink name={name} />, zone: name })[kind],
  },
  {
    label: 'Result',
    sort: 'survives',
    cell: (row) => (
      <span style={{ whiteSpace: 'nowrap' }}>
        <Verdict {...row} />
      </span>
    ),
  },
  { label: 'What happens', cell: (row) => <Consequences {...row} /> },
];

function Summary({ kind, data }: { kind: FailureKind; data: ResilienceListing | undefined }): ReactNode {
  const label = `If one ${kind} is lost`;
  const { checked = 0, stranding = 0 } = data?.counts[kind] ?? {};
  if (!data || (data.state === 'loading' && stranding === 0)) return <Figure label={label} />;
  if (checked === 0)
    return (
      <Figure label={label} value={<Status tone="unknown">Unknown</Status>}>
        No {kind} was checked.
      </Figure>
    );
  return stranding > 0 ? (
    <Figure label={label} value={<Status tone="warning">Some pods find no node</Status>}>
      That holds for {stranding} of {count(checked, kind)}.
    </Figure>
  ) : (
    <Figure label={label} value={<Status tone="good">All pods run again</Status>}>
      {count(checked, kind)} {plural(checked, 'was', 'were')} checked.
    </Figure>
  );
}

const MOST_NAMES = 12;

function describeInZone(own: OneZone[]): string {
  const [workloads, groups] = partition(own, ({ namespace }) => !!namespace);
  return Object.entries({ group: groups, workload: workloads })
    .filter(([, { length }]) => length > 0)
    .map(
      ([noun, each]) =>
        `the ${plural(each.length, noun, `${noun}s`)} ${nameList(each.map(qualifiedName), MOST_NAMES)}`,
    )
    .join(', and ');
}

function InOneZone({ entries }: { entries: OneZone[] }): ReactNode {
  return (
    <Alert role="note" severity="warning">
      {[...groupBy(entries, ({ zone }) => zone)].map(([zone, own]) => (
        <div key={zone}>
          <b>{zone}</b> is the only zone of {describeInZone(own)}.
        </div>
      ))}
    </Alert>
  );
}

export function Resilience(): ReactNode {
  const cluster = useCluster();
  const list = useListing(
    (query) => clusterUrl(cluster, 'resilience', { ...query, only: query.kind ? undefined : 'trouble' }),
    FILTERS,
    useFrequent,
  );
  const { data, error } = list.query;
  const filter = (
    <ToggleButtonGroup
      exclusive
      size="small"
      aria-label="Kind of failure"
      value={list.filters.kind ?? ''}
      onChange={(_, kind: FailureKind | '' | null) => list.setFilters({ kind: kind || null })}
    >
      {['', ...FAILURE_KINDS].map((kind) => (
        <ToggleButton key={kind} value={kind} sx={{ py: 0.25, color: 'text.secondary' }}>
          {kind ? `All ${kind}s` : 'Only trouble'}
        </ToggleButton>
      ))}
    </ToggleButtonGroup>
  );
  return (
    <Section title="Would the pods survive a sudden loss?" action={filter}>
      {(data ?? !error) && (
        <Box sx={FIGURES}>
          {FAILURE_KINDS.toReversed().map((kind) => (
            <Summary key={kind} kind={kind} data={data} />
          ))}
        </Box>
      )}
      {!!data?.oneZone.length && <InOneZone entries={data.oneZone} />}
      <DataTable
        label="Failures"
        list={list}
        columns={COLUMNS}
        keyOf={({ kind, name }) => `${kind}/${name}`}
        empty={<EmptyState title="No loss leaves a pod without a node" />}
      />
      <Typography variant="body2" color="textSecondary">
        The pods are placed on the nodes that are left. Machines that a health check or the autoscaler would
        add later are not counted.
      </Typography>
    </Section>
  );
}
