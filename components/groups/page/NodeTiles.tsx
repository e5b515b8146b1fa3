import Box from '@mui/material/Box';
import Paper from '@mui/material/Paper';
import Skeleton from '@mui/material/Skeleton';
import Typography from '@mui/material/Typography';
import type { ReactNode } from 'react';
import { useLive } from '@/components/data/api';
import { useCluster } from '@/components/data/cluster';
import { SEGMENT_COLORS } from '@/components/groups/StatusBar';
import { nodeKey } from '@/components/nodes/columns';
import { NodeTile, TILE_GRID } from '@/components/nodes/NodeTile';
import { EmptyState } from '@/components/ui/EmptyState';
import { PageLink } from '@/components/ui/PageLink';
import { QueryError } from '@/components/ui/StateNotice';
import { clusterUrl } from '@/lib/api/route-url';
import { pageUrl } from '@/lib/api/urls';
import { groupBy } from '@/lib/base/collections';
import { compareNames, count } from '@/lib/base/text';
import { shareOf } from '@/lib/features/nodes/load';
import { describeNodeState } from '@/lib/features/nodes/wording/state';

const MOST_TILES = 200;

/** A group's nodes by zone. The bars show what their pods request. */
export function NodeTiles({ group }: { group: string }): ReactNode {
  const cluster = useCluster();
  const query = useLive(clusterUrl(cluster, 'nodes', { group, include: 'machines', limit: MOST_TILES }));
  const { data } = query;
  if (!data) return query.error ? <QueryError query={query} /> : <Skeleton variant="rounded" height={120} />;
  const zones = [...groupBy(data.items, ({ zone }) => zone ?? 'No zone')].sort(([a], [b]) =>
    compareNames(a, b),
  );
  return (
    <Paper
      variant="outlined"
      sx={{
        p: 1.5,
        display: 'grid',
        gap: 2,
        gridTemplateColumns: 'repeat(auto-fit, minmax(min(240px, 100%), 1fr))',
      }}
    >
      {zones.map(([zone, nodes]) => (
        <div key={zone} role="group" aria-label={zone}>
          <Typography variant="body2" color="textSecondary" sx={{ mb: 0.75 }}>
            <b>{zone}</b> · {count(nodes.length, 'node')}
          </Typography>
          <Box sx={TILE_GRID}>
            {nodes.map((node) => (
              <NodeTile
                key={nodeKey(node)}
                name={node.name}
                state={describeNodeState(node)}
                color={SEGMENT_COLORS[node.segment]}
                cpu={shareOf(node.load, 'cpu')}
                memory={shareOf(node.load, 'memory')}
                href={pageUrl.node(cluster, node.name)}
              />
            ))}
          </Box>
        </div>
      ))}
      {zones.length === 0 && (
        <EmptyState title={data.total === null ? 'Its nodes are not known' : 'This group has no nodes'} />
      )}
      {(data.total ?? 0) > MOST_TILES && (
        <PageLink href={pageUrl.cluster(cluster, 'nodes', { group })} sx={{ gridColumn: '1 / -1' }}>
          These are the first {MOST_TILES}. Show all {data.total} nodes.
        </PageLink>
      )}
    </Paper>
  );
}
