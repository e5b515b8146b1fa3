import Box from '@mui/material/Box';
import Typography from '@mui/material/Typography';
import type { ReactNode } from 'react';
import { useOnce } from '@/components/data/api';
import { useCluster } from '@/components/data/cluster';
import { PodDiagnosis } from '@/components/diagnosis/PodDiagnosis';
import { EventTable } from '@/components/activity/EventTable';
import { ActionButton } from '@/components/ui/ActionButton';
import { Age } from '@/components/ui/Age';
import { CodeBlock } from '@/components/ui/CodeBlock';
import { QueryDialog } from '@/components/ui/QueryDialog';
import { Status } from '@/components/ui/Status';
import { clusterUrl } from '@/lib/api/route-url';
import type { ContainerCause } from '@/lib/features/pods/cause';

const ROLES = { app: 'Container', init: 'Init container', sidecar: 'Sidecar' };

/** Facts without a value are left out. */
function Facts({ facts }: { facts: [label: string, value: ReactNode][] }): ReactNode {
  return (
    <Box
      component="dl"
      sx={{
        display: 'grid',
        gridTemplateColumns: '112px minmax(0, 1fr)',
        gap: 0.5,
        m: 0,
        '& dt': { color: 'text.secondary' },
        '& dd': { m: 0, whiteSpace: 'pre-wrap', overflowWrap: 'anywhere' },
      }}
    >
      {facts.flatMap(([label, value]) =>
        value === undefined ? [] : [<dt key={label}>{label}</dt>, <dd key={`${label} value`}>{value}</dd>],
      )}
    </Box>
  );
}

function Log({ name, run, log }: ContainerCause): ReactNode {
  if (!log) return <Status tone="info">It has not started yet, so it has no log.</Status>;
  if ('problem' in log) return <Status tone="warning">The log cannot be read. {log.problem}</Status>;
  if (!log.text) return <Status tone="info">Its log is empty.</Status>;
  return (
    <>
      <Typography color="textSecondary">Last log lines{run === 'previous' && ' before it ended'}</Typography>
      <CodeBlock label={`the log of ${name}`} text={log.text} />
    </>
  );
}

function ContainerSection({ container }: { container: ContainerCause }): ReactNode {
  const { name, role, state, exit, restarts } = container;
  const title = `${ROLES[role]} ${name}`;
  const ended = exit?.at && (
    <>
      <Age since={exit.at} /> ago
    </>
  );
  return (
    <Box component="section" aria-label={title} sx={{ display: 'grid', gap: 0.5 }}>
      <Typography variant="h3">{title}</Typography>
      <Facts
        facts={[
          ['Reason', state?.reason ?? exit?.reason],
          ['Message', state ? state.message : exit?.message],
          ['Last exit', state && exit?.reason],
          ['Exit message', state && exit?.message],
          ['Exit code', exit?.code],
          ['Signal', exit?.signal],
          ['Ended', ended],
          ['Restarts', restarts || undefined],
        ]}
      />
      <Log {...container} />
    </Box>
  );
}

/** Holds still until it is refreshed, so that a log can be read while the container keeps crashing. */
export default function CauseDialog({ podKey, onClose }: { podKey: string; onClose: () => void }): ReactNode {
  const [namespace = '', name = ''] = podKey.split('/');
  const query = useOnce(clusterUrl(useCluster(), 'pods/:namespace/:pod', { namespace, pod: name }));
  const cause = query.data;
  return (
    <QueryDialog title={`Pod ${podKey}`} queries={[query]} onClose={onClose}>
      {cause && (
        <Box sx={{ display: 'grid', gap: 2, gridTemplateColumns: 'minmax(0, 1fr)' }}>
          <Box sx={{ display: 'flex', alignItems: 'center', justifyContent: 'space-between' }}>
            <Facts facts={[['Status', <b key="status">{cause.status}</b>]]} />
            <ActionButton loading={query.isFetching} onClick={() => void query.refetch()}>
              Refresh
            </ActionButton>
          </Box>
          <PodDiagnosis namespace={namespace} name={name} />
          {cause.explanations.map(({ reason, message }, index) => (
            <Facts
              key={index}
              facts={[
                ['Reason', reason],
                ['Message', message],
              ]}
            />
          ))}
          {cause.containers.map((container) => (
            <ContainerSection key={container.name} container={container} />
          ))}
          <Box sx={{ display: 'grid', gap: 0.5 }}>
            <Typography variant="h3">Events</Typography>
            <EventTable on="workload" object={{ kind: 'Pod', name, namespace, uid: cause.uid }} />
          </Box>
        </Box>
      )}
    </QueryDialog>
  );
}
