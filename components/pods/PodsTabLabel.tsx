import Box from '@mui/material/Box';
import Tooltip from '@mui/material/Tooltip';
import { useRouter } from 'next/navigation';
import type { MouseEvent, ReactNode } from 'react';
import { useCluster } from '@/components/data/cluster';
import { Status } from '@/components/ui/Status';
import { count } from '@/lib/base/text';
import { pageUrl } from '@/lib/api/urls';
import { usePodSummary } from './summary';

/** A tab cannot hold a second control, so the keyboard reaches this filter through the buttons on the page. */
function NotRunning({ trouble, completed }: { trouble: number; completed: number }): ReactNode {
  const router = useRouter();
  const href = pageUrl.cluster(useCluster(), 'pods', { health: 'not-running' });
  const filter = (event: MouseEvent): void => {
    event.preventDefault();
    event.stopPropagation();
    router.push(href);
  };
  return (
    <Tooltip
      title={`${count(trouble + completed, 'pod')} not Running: ${trouble} in trouble, ${completed} Completed`}
    >
      <Box
        component="span"
        role="img"
        onClick={filter}
        sx={{ px: 0.5, borderRadius: 1, '&:hover': { bgcolor: 'action.selected' } }}
      >
        <Status tone={trouble > 0 ? 'warning' : 'info'}>{(trouble || completed).toLocaleString('en')}</Status>
      </Box>
    </Tooltip>
  );
}

/** "Pods 412 ⚠ 3". A count that is not known is left out, and one that may be too low has a plus. */
export function PodsTabLabel(): ReactNode {
  const { counts, state, reason } = usePodSummary() ?? {};
  return (
    <Box component="span" sx={{ display: 'inline-flex', alignItems: 'center', gap: 0.75, lineHeight: 1.5 }}>
      Pods{' '}
      {counts && (
        <Box component="span" title={reason} sx={{ color: 'text.secondary', fontWeight: 400 }}>
          {counts.all.toLocaleString('en')}
          {state === 'partial' && '+'}
          {state === 'stale' && ' (stale)'}
        </Box>
      )}{' '}
      {counts && counts.trouble + counts.completed > 0 && <NotRunning {...counts} />}
    </Box>
  );
}
