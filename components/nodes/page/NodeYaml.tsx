import type { ReactNode } from 'react';
import { useOnce } from '@/components/data/api';
import { useCluster } from '@/components/data/cluster';
import { QueryDialog } from '@/components/ui/QueryDialog';
import { YamlEditor } from '@/components/ui/YamlEditor';
import { clusterUrl } from '@/lib/api/route-url';

export function NodeYaml({ node, onClose }: { node: string; onClose: () => void }): ReactNode {
  const query = useOnce(clusterUrl(useCluster(), 'nodes/:node/yaml', { node }));
  return (
    <QueryDialog title={`Node ${node}`} queries={[query]} onClose={onClose}>
      <YamlEditor label={`YAML of ${node}`} value={query.data?.yaml ?? ''} />
    </QueryDialog>
  );
}
