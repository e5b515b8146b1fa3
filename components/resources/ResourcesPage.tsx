'use client';

import Box from '@mui/material/Box';
import Checkbox from '@mui/material/Checkbox';
import FormControlLabel from '@mui/material/FormControlLabel';
import Skeleton from '@mui/material/Skeleton';
import { parseAsString, parseAsStringLiteral, useQueryStates } from 'nuqs';
import { lazy, Suspense, type ReactNode } from 'react';
import { usePolled } from '@/components/data/api';
import { useCluster } from '@/components/data/cluster';
import { NEW_HISTORY_ENTRY } from '@/components/data/dialog-params';
import { LIST_PARAMS } from '@/components/data/listing';
import { EmptyState } from '@/components/ui/EmptyState';
import { PageHeader } from '@/components/ui/PageHeader';
import { SearchField } from '@/components/ui/SearchField';
import { QueryError } from '@/components/ui/StateNotice';
import { clusterUrl } from '@/lib/api/route-url';
import { MACHINE_DEPLOYMENT } from '@/lib/capi/api';
import { isClusterApi } from '@/lib/capi/ownership';
import { isLocal } from '@/lib/kube/cluster-ref';
import { formatKind, parseKind, parseObject } from '@/lib/features/resources/address';
import { KindPicker } from './KindPicker';
import { ResourceTable } from './ResourceTable';

const ResourceDialog = lazy(() => import('./ResourceDialog'));

const PARAMS = {
  ...LIST_PARAMS,
  kind: parseAsString,
  scope: parseAsStringLiteral(['all']),
  open: parseAsString,
};

const ROW = { display: 'flex', flexWrap: 'wrap', alignItems: 'center', gap: 1 };

export function ResourcesPage(): ReactNode {
  const cluster = useCluster();
  const [params, setParams] = useQueryStates(PARAMS);
  const query = usePolled(clusterUrl(cluster, 'resources', { limit: 5000 }));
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
          onChange={(kind) => void setParams({ kind, q: null, offset: null }, NEW_HISTORY_ENTRY)}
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
                onChange={(_, all) => void setParams({ scope: all ? 'all' : null, offset: null })}
              />
            }
          />
        )}
      </Box>
      {/* By key, so that the last kind's rows do not stand in while the next loads. */}
      {kindName && <ResourceTable key={kindName} kindName={kindName} scope={params.scope ?? undefined} />}
      {!kindName && query.isPending && <Skeleton variant="rounded" height={160} />}
      {!kindName && query.data && <EmptyState title="The management cluster has no custom resources" />}
      <Suspense>
        {kindName && params.open && (
          <ResourceDialog
            key={params.open}
            object={parseObject(kindName, params.open)}
            onClose={() => void setParams({ open: null })}
          />
        )}
      </Suspense>
    </>
  );
}
