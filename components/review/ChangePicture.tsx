import ArrowForward from '@mui/icons-material/ArrowForward';
import Box from '@mui/material/Box';
import Typography from '@mui/material/Typography';
import { Fragment, type ReactNode } from 'react';
import { useCluster } from '@/components/data/cluster';
import { WorkloadObjectLink } from '@/components/diagnosis/WorkloadObjectLink';
import { NodeTile, TILE_GRID } from '@/components/nodes/NodeTile';
import { Disclosure } from '@/components/ui/Disclosure';
import { Status } from '@/components/ui/Status';
import { pageUrl } from '@/lib/api/urls';
import { count, plural } from '@/lib/base/text';
import type { Excerpt, Move, NodeFill, Picture } from '@/lib/foresight/picture';
import { qualifiedName } from '@/lib/plan/subject';

const ROLES: Record<NodeFill['role'], { Now: string; After: string; color: string }> = {
  leaves: { Now: 'Will be removed', After: '', color: 'warning.main' },
  drained: { Now: 'Will be drained', After: 'Drained', color: 'warning.main' },
  new: { Now: '', After: 'New', color: 'info.main' },
  stays: { Now: 'Stays', After: 'Stays', color: 'success.main' },
};
const SHOWN_AT_ONCE = 6;
/** A link must not take the review and its form away. */
const BESIDE = { target: '_blank', underline: 'always' } as const;

function Side({ title, items, total }: { title: 'Now' | 'After' } & Excerpt<NodeFill>): ReactNode {
  const cluster = useCluster();
  return (
    <div role="group" aria-label={title}>
      <Typography variant="h3" sx={{ mb: 0.5 }}>
        {title}
      </Typography>
      <Box sx={TILE_GRID}>
        {items.map(({ role, ...node }) => (
          <NodeTile
            key={node.name}
            {...node}
            state={ROLES[role][title]}
            color={ROLES[role].color}
            href={role === 'new' ? undefined : pageUrl.node(cluster, node.name)}
            target="_blank"
          />
        ))}
      </Box>
      {total === 0 && 'None of these nodes is left.'}
      {total > items.length && (
        <Box sx={{ mt: 0.5, color: 'text.secondary' }}>and {count(total - items.length, 'more node')}</Box>
      )}
    </div>
  );
}

function MoveLine({ workload, to, elsewhere, pending }: Move): ReactNode {
  return (
    <li>
      <WorkloadObjectLink object={workload} {...BESIDE} />:{' '}
      {to.map(({ node, isNew, pods }, index) => (
        <Fragment key={node}>
          {index === 0 ? `${count(pods, 'pod')} ${plural(pods, 'goes', 'go')}` : `, ${pods}`} to{' '}
          {isNew ? node : <WorkloadObjectLink object={{ kind: 'Node', name: node }} {...BESIDE} />}
        </Fragment>
      ))}
      {elsewhere > 0 && `, ${elsewhere} to other nodes`}
      {to.length > 0 && '. '}
      {pending > 0 && (
        <Status tone="error">{`${count(pending, 'pod')} ${plural(pending, 'stays', 'stay')} Pending.`}</Status>
      )}
    </li>
  );
}

export function ChangePicture({ before, after, moves }: Picture): ReactNode {
  const lines = (items: Move[]): ReactNode => (
    <Box
      component="ul"
      sx={{ m: 0, p: 0, listStyle: 'none', display: 'grid', gap: 0.25, overflowWrap: 'anywhere' }}
    >
      {items.map((move) => (
        <MoveLine key={`${move.workload.kind}/${qualifiedName(move.workload)}`} {...move} />
      ))}
    </Box>
  );
  return (
    <Box
      component="figure"
      aria-label="Where the pods go"
      sx={{ m: 0, display: 'grid', gap: 1, typography: 'body2' }}
    >
      <Box
        sx={{
          display: 'grid',
          gap: 1,
          gridTemplateColumns: { xs: 'minmax(0, 1fr)', sm: 'minmax(0, 1fr) auto minmax(0, 1fr)' },
        }}
      >
        <Side title="Now" {...before} />
        <ArrowForward
          sx={{ alignSelf: 'center', color: 'text.secondary', display: { xs: 'none', sm: 'block' } }}
        />
        <Side title="After" {...after} />
      </Box>
      {lines(moves.items.slice(0, SHOWN_AT_ONCE))}
      {moves.total > SHOWN_AT_ONCE && (
        <Disclosure label={count(moves.total - SHOWN_AT_ONCE, 'more workload')}>
          {lines(moves.items.slice(SHOWN_AT_ONCE))}
          {moves.total > moves.items.length && `The other ${moves.total - moves.items.length} are not shown.`}
        </Disclosure>
      )}
      <Box component="figcaption" sx={{ color: 'text.secondary' }}>
        The bars show what pods request. This is one way in which it can go: the scheduler may choose other
        nodes.
      </Box>
    </Box>
  );
}
