import type { ReactNode } from 'react';
import { useOnce } from '@/components/data/api';
import { useCluster } from '@/components/data/url-state';
import { QueryDialog } from '@/components/ui/QueryDialog';
import { YamlEditor } from '@/components/ui/YamlEditor';
import { apiUrl } from '@/lib/urls';

export function NodeYaml({ node, onClose }: { node: string; onClose: () => void }): ReactNode {
  const query = useOnce<{ yaml: string }>(apiUrl.cluster(useCluster(), ['nodes', node, 'yaml']));
  return (
    <QueryDialog title={`Node ${node}`} queries={[query]} onClose={onClose}>
      <YamlEditor label={`YAML of ${node}`} value={query.data?.yaml ?? ''} />
    </QueryDialog>
  );
}
