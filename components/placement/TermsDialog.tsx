import type { ReactNode } from 'react';
import { useOnce } from '@/components/data/api';
import { useCluster } from '@/components/data/cluster';
import { QueryDialog } from '@/components/ui/QueryDialog';
import { clusterUrl } from '@/lib/api/route-url';
import { workloadIdSchema, type WorkloadId } from '@/lib/features/placement/workload';
import { TermsEditor } from './TermsEditor';

/** `target` is `NAMESPACE` or `NAMESPACE/KIND/NAME`, as on the command line. */
export default function TermsDialog({ target, onClose }: { target: string; onClose: () => void }): ReactNode {
  const [namespace = '', kind, name] = target.split('/');
  // The server refuses a kind that it does not know, and says which ones it takes.
  const query = useOnce(
    clusterUrl(useCluster(), 'placement/:namespace/terms', {
      namespace,
      kind: kind as WorkloadId['kind'] | undefined,
      name,
    }),
  );
  const title = kind ? `Terms of ${kind} ${namespace}/${name}` : `Terms of namespace ${namespace}`;
  if (!query.data) return <QueryDialog title={title} queries={[query]} onClose={onClose} />;
  const workload = workloadIdSchema.safeParse({ kind, name }).data;
  return (
    <TermsEditor
      title={title}
      namespace={namespace}
      workload={workload}
      terms={query.data}
      onClose={onClose}
    />
  );
}
