import Link from '@mui/material/Link';
import type { ReactNode } from 'react';
import { useSlow } from '@/components/data/api';
import { useClockText } from '@/components/data/clock';
import { useCluster } from '@/components/data/cluster';
import { useConsole } from '@/components/data/console';
import { Status, type Tone } from '@/components/ui/Status';
import { clusterUrl } from '@/lib/api/route-url';
import type { ProposalRow, ProposalState } from '@/lib/features/git/view';
import { formatAge } from '@/lib/kube/duration';

const STATES: Record<ProposalState, [Tone, string]> = {
  open: ['waiting', 'is open'],
  merged: ['busy', 'is merged, and has not reached the cluster yet'],
  applied: ['good', 'is merged and applied'],
  closed: ['info', 'was closed without a merge'],
  unknown: ['unknown', 'cannot be followed'],
};

function Proposal({ title, by, at, number, url, state, reason }: ProposalRow): ReactNode {
  const [tone, words] = STATES[state];
  const age = useClockText((now) => formatAge(now - Date.parse(at)));
  const name = `Pull request ${number}`;
  return (
    <Status tone={tone}>
      {url ? (
        <Link href={url} target="_blank" rel="noreferrer" underline="always">
          {name}
        </Link>
      ) : (
        name
      )}{' '}
      {words}. {by} proposed “{title}” {age} ago. {reason}
    </Status>
  );
}

/** Without `group`, those that concern no group. Those that have ended are left out, unless `all` is set. */
export function useProposals(group?: string, all?: boolean): ProposalRow[] {
  const cluster = useCluster();
  const { data } = useSlow(useConsole()?.proposes ? clusterUrl(cluster, 'proposals') : undefined);
  const own =
    data?.items.filter(({ groups }) => (group ? groups.includes(group) : groups.length === 0)) ?? [];
  return own.filter(({ state }) => all || (state !== 'applied' && state !== 'closed'));
}

export function Proposals({ rows }: { rows: ProposalRow[] }): ReactNode {
  return rows.map((row) => <Proposal key={`${row.url} ${row.number}`} {...row} />);
}
