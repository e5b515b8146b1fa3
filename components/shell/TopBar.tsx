import Contrast from '@mui/icons-material/Contrast';
import Box from '@mui/material/Box';
import Button from '@mui/material/Button';
import Chip from '@mui/material/Chip';
import IconButton from '@mui/material/IconButton';
import { useColorScheme } from '@mui/material/styles';
import Tooltip from '@mui/material/Tooltip';
import Typography from '@mui/material/Typography';
import type { ReactNode } from 'react';
import { useConsole } from '@/components/data/console';
import { PageLink } from '@/components/ui/PageLink';
import { pageUrl, SIGN_OUT_URL } from '@/lib/api/urls';
import { READ_ONLY } from '@/lib/features/clusters/console';
import { ClusterSwitcher } from './ClusterSwitcher';
import { JumpButton } from './JumpButton';
import { LiveIndicator } from './LiveIndicator';
import { TOP_BAR_HEIGHT } from './theme';

function ThemeSwitch(): ReactNode {
  const { colorScheme, setMode } = useColorScheme();
  return (
    <Tooltip title="Switch between light and dark">
      <IconButton onClick={() => setMode(colorScheme === 'dark' ? 'light' : 'dark')}>
        <Contrast fontSize="small" />
      </IconButton>
    </Tooltip>
  );
}

export function TopBar(): ReactNode {
  const info = useConsole();
  return (
    <Box
      component="header"
      sx={{
        display: 'flex',
        alignItems: 'center',
        gap: { xs: 1, md: 2 },
        position: 'sticky',
        top: 0,
        zIndex: 'appBar',
        flex: 'none',
        height: TOP_BAR_HEIGHT,
        px: 2,
        bgcolor: 'background.paper',
        borderBottom: 1,
        borderColor: 'divider',
      }}
    >
      <PageLink
        href={pageUrl.clusters()}
        color="textPrimary"
        sx={{ fontSize: '1rem', fontWeight: 700, width: { md: 184 } }}
      >
        Nodedeck
      </PageLink>
      <ClusterSwitcher />
      <Box sx={{ flex: 1 }} />
      {info?.readOnly && <Chip label="Read-only" title={READ_ONLY} />}
      <JumpButton />
      <LiveIndicator />
      <ThemeSwitch />
      <Typography
        variant="body2"
        color="textSecondary"
        noWrap
        title={
          info?.user ? 'Who is signed in' : 'Nodedeck reaches the management cluster through this context.'
        }
        sx={{ display: { xs: 'none', md: 'block' }, maxWidth: 300 }}
      >
        {info && (info.user ?? `Kubeconfig context: ${info.context}`)}
      </Typography>
      {info?.user && (
        <form method="post" action={SIGN_OUT_URL}>
          <Button type="submit" sx={{ whiteSpace: 'nowrap' }}>
            Sign out
          </Button>
        </form>
      )}
    </Box>
  );
}
