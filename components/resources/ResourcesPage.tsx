'use client';

import Box from '@mui/material/Box';
import Checkbox from '@mui/material/Checkbox';
import FormControlLabel from '@mui/material/FormControlLabel';
import Skeleton from '@mui/material/Skeleton';
import { lazy, Suspense, type ReactNode } from 'react';
import { usePolled } from '@/components/data/polled';
import { useCluster, useUrlState } from '@/components/data/url-state';
import { EmptyState } from '@/components/ui/EmptyState';
import { PageHeader } from '@/components/ui/PageHeader';
import { SearchField } from '@/components/ui/SearchField';
import { QueryError } from '@/components/ui/StateNotice';
import { MACHINE_DEPLOYMENT } from '@/lib/capi/api';
import { isClusterApi } from '@/lib/capi/ownership';
import { isLocal } from '@/lib/cluster-ref';
import type { Listing } from '@/lib/listing';
import { apiUrl } from '@/lib/urls';
import { formatKind, parseKind, parseObject } from '@/lib/views/resource-address';
import type { KindRow } from '@/lib/views/resource-row';
import { KindPicker } from './KindPicker';
import { ResourceTable } from './ResourceTable';

const ResourceDialog = lazy(() => import('./ResourceDialog'));

const ROW = { display: 'flex', flexWrap: 'wrap', alignItems: 'center', gap: 1 };

export function ResourcesPage(): ReactNode {
  const cluster = useCluster();
  const { params, update } = useUrlState();
  const query = usePolled<Listing<KindRow>>(apiUrl.cluster(cluster, ['resources'], { limit: 5000 }));
  const kinds = query.data?.items ?? [];
  const usual = kinds.find(({ name }) => name === formatKind(MACHINE_DEPLOYMENT)) ?? kinds[0];
  const kindName = params.kind ?? usual?.name;
  return (
    <>
      <PageHeader title="Custom Resources" />
      <QueryError query={query} />
      <Box sx={ROW}>
        <KindPicker
          kinds={kinds}
          value={kindName}
          onChange={(kind) => update({ kind, q: undefined, offset: undefined }, 'push')}
        />
      </Box>
      <Box sx={{ ...ROW, columnGap: 2 }}>
        <SearchField label="Search objects" />
        {kindName && isClusterApi(parseKind(kindName)) && !isLocal(cluster) && (
          <FormControlLabel
            label="All clusters"
            control={
              <Checkbox
                checked={params.scope === 'all'}
                onChange={(_, all) => update({ scope: all ? 'all' : undefined, offset: undefined })}
              />
            }
          />
        )}
      </Box>
      {/* By key, so that the last kind's rows do not stand in while the next loads. */}
      {kindName && <ResourceTable key={kindName} kindName={kindName} />}
      {!kindName && query.isPending && <Skeleton variant="rounded" height={160} />}
      {!kindName && query.data && <EmptyState title="The management cluster has no custom resources" />}
      <Suspense>
        {kindName && params.open && (
          <ResourceDialog
            key={params.open}
            object={parseObject(kindName, params.open)}
            onClose={() => update({ open: undefined })}
          />
        )}
      </Suspense>
    </>
  );
}
