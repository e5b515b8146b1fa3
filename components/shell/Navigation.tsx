import Box from '@mui/material/Box';
import ListItemButton from '@mui/material/ListItemButton';
import Typography from '@mui/material/Typography';
import NextLink from 'next/link';
import { usePathname } from 'next/navigation';
import type { ReactNode } from 'react';
import { useOptionalCluster } from '@/components/data/cluster';
import type { ClusterRef } from '@/lib/kube/cluster-ref';
import { pageUrl, type ClusterPage } from '@/lib/api/urls';
import { FLEET_PAGES, PAGE_TITLES } from './pages';
import { TOP_BAR_HEIGHT } from './theme';

interface Entry {
  label: string;
  href: string;
}

const OWN_ENTRIES: ClusterPage[] = ['node-config', 'placement', 'resources', 'activity'];

/** The first entry is the current one on every page of the cluster that no other claims. */
function administration(cluster: ClusterRef): Entry[] {
  return [
    { label: 'Node Management', href: pageUrl.home(cluster) },
    ...OWN_ENTRIES.map((page) => ({ label: PAGE_TITLES[page], href: pageUrl.cluster(cluster, page) })),
  ];
}

function Item({ label, href, current }: Entry & { current: boolean }): ReactNode {
  return (
    <ListItemButton
      component={NextLink}
      href={href}
      selected={current}
      aria-current={current ? 'page' : undefined}
      sx={{ flex: 'none', borderRadius: 1, px: 1, py: 0.75, fontWeight: current ? 600 : undefined }}
    >
      {label}
    </ListItemButton>
  );
}

export function Navigation(): ReactNode {
  const cluster = useOptionalCluster();
  const pathname = usePathname();
  const entries = cluster ? administration(cluster) : [];
  const current = entries.find(({ href }) => pathname.startsWith(href)) ?? entries[0];
  return (
    <Box
      component="nav"
      aria-label="Main"
      sx={{
        display: 'flex',
        flexDirection: { md: 'column' },
        flex: 'none',
        position: { md: 'sticky' },
        top: TOP_BAR_HEIGHT,
        height: { md: `calc(100vh - ${TOP_BAR_HEIGHT}px)` },
        gap: 0.25,
        width: { md: 192 },
        p: 1,
        overflowX: 'auto',
        bgcolor: 'background.paper',
        borderRight: { md: '1px solid var(--mui-palette-divider)' },
      }}
    >
      {FLEET_PAGES.map((entry) => (
        <Item key={entry.label} {...entry} current={!cluster && pathname.startsWith(entry.href)} />
      ))}
      {cluster && (
        <Typography
          variant="overline"
          color="textSecondary"
          sx={{ display: { xs: 'none', md: 'block' }, px: 1, mt: 1 }}
        >
          Administration
        </Typography>
      )}
      {entries.map((entry) => (
        <Item key={entry.label} {...entry} current={entry === current} />
      ))}
    </Box>
  );
}
