import Box from '@mui/material/Box';
import type { ReactNode } from 'react';
import { SubjectMenu } from '@/components/ranking/SubjectMenu';
import { Age } from '@/components/ui/Age';
import type { Column } from '@/components/ui/DataTable';
import { DialogLink } from '@/components/ui/DialogLink';
import { NodeLink } from '@/components/ui/NodeLink';
import { SecondaryText } from '@/components/ui/SecondaryText';
import { SHORTENED, ShortName } from '@/components/ui/ShortName';
import { Status, type Tone } from '@/components/ui/Status';
import { isPassing, type PodRow } from '@/lib/features/pods/pod-row';

export const podKey = ({ namespace, name }: PodRow): string => `${namespace}/${name}`;

function toneOf({ health, status, readyContainers, containers }: PodRow): Tone {
  if (health === 'completed') return 'info';
  if (health === 'running') return readyContainers < containers ? 'warning' : 'good';
  return isPassing(status) ? 'waiting' : 'error';
}

/** A button wherever there is a story to tell, which there is for a pod that runs again after a crash. */
function PodStatus({ pod }: { pod: PodRow }): ReactNode {
  const tone = toneOf(pod);
  if (tone === 'good' && pod.restarts === 0) return <Status tone={tone}>{pod.status}</Status>;
  return (
    <Status tone={tone}>
      <DialogLink color="inherit" underline="always" query={{ cause: podKey(pod) }}>
        {pod.status}
      </DialogLink>
    </Status>
  );
}

function Restarts({ restarts, lastRestartAt }: PodRow): ReactNode {
  return (
    <span style={{ whiteSpace: 'nowrap' }}>
      {restarts}
      {restarts > 0 && lastRestartAt && (
        <SecondaryText>
          {' '}
          (<Age since={lastRestartAt} /> ago)
        </SecondaryText>
      )}
    </span>
  );
}

export const POD_COLUMNS: Column<PodRow>[] = [
  {
    label: 'Name',
    sort: 'name',
    cell: ({ name }) => (
      <Box component="span" sx={SHORTENED}>
        <ShortName name={name} />
      </Box>
    ),
  },
  {
    label: 'Containers',
    sort: 'containers',
    align: 'right',
    cell: ({ readyContainers, containers }) => `${readyContainers}/${containers}`,
  },
  { label: 'Restarts', sort: 'restarts', align: 'right', cell: (pod) => <Restarts {...pod} /> },
  { label: 'Status', sort: 'status', cell: (pod) => <PodStatus pod={pod} /> },
  { label: 'Namespace', sort: 'namespace', cell: ({ namespace }) => namespace },
  {
    label: 'Parent',
    sort: 'parent',
    cell: ({ parent }) =>
      parent && (
        <Box sx={{ display: 'flex', gap: 0.5, maxWidth: { xs: 125, xl: '16vw' } }} title={parent.kind}>
          <Box sx={{ display: { xs: 'none', xl: 'block' } }}>
            <SecondaryText>{parent.kind}</SecondaryText>{' '}
          </Box>
          <Box sx={{ minWidth: 0 }}>
            <ShortName name={parent.name} />
          </Box>
        </Box>
      ),
  },
  { label: 'QoS', minor: true, sort: 'qos', cell: ({ qos }) => qos },
  { label: 'Node', sort: 'node', cell: ({ node }) => node && <NodeLink name={node} /> },
  { label: 'Age', sort: 'createdAt', align: 'right', cell: ({ createdAt }) => <Age since={createdAt} /> },
  {
    label: 'Actions',
    labelHidden: true,
    align: 'right',
    cell: ({ namespace, name }) => <SubjectMenu namespace={namespace} kind="Pod" name={name} />,
  },
];
