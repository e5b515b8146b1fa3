import ArrowDropDown from '@mui/icons-material/ArrowDropDown';
import Button from '@mui/material/Button';
import ListItemText from '@mui/material/ListItemText';
import Menu from '@mui/material/Menu';
import MenuItem from '@mui/material/MenuItem';
import NextLink from 'next/link';
import { useState, type ReactNode } from 'react';
import { useLive } from '@/components/data/api';
import { useOptionalCluster } from '@/components/data/cluster';
import { rootUrl } from '@/lib/api/route-url';
import { clusterKey, LOCAL_CLUSTER } from '@/lib/kube/cluster-ref';
import { pageUrl } from '@/lib/api/urls';

export function ClusterSwitcher(): ReactNode {
  const current = useOptionalCluster();
  const [anchor, setAnchor] = useState<HTMLElement>();
  const clusters = useLive(anchor && rootUrl('clusters')).data?.items ?? [];
  if (!current) return null;

  const close = (): void => setAnchor(undefined);
  return (
    <>
      <Button
        variant="outlined"
        color="inherit"
        aria-haspopup="menu"
        aria-label={`Cluster ${current.name}`}
        endIcon={<ArrowDropDown />}
        onClick={(event) => setAnchor(event.currentTarget)}
        sx={{ borderColor: 'divider' }}
      >
        {current.name}
      </Button>
      <Menu anchorEl={anchor} open={!!anchor} onClose={close}>
        {[...clusters, LOCAL_CLUSTER].map((cluster) => (
          <MenuItem
            key={clusterKey(cluster)}
            component={NextLink}
            href={pageUrl.home(cluster)}
            selected={clusterKey(cluster) === clusterKey(current)}
            onClick={close}
            dense
          >
            <ListItemText
              primary={cluster.name}
              secondary={cluster === LOCAL_CLUSTER ? "The kubeconfig's own cluster" : cluster.namespace}
            />
          </MenuItem>
        ))}
      </Menu>
    </>
  );
}
