import type { ReactNode } from 'react';
import { useOnce } from '@/components/data/api';
import { useCluster } from '@/components/data/url-state';
import { QueryDialog } from '@/components/ui/QueryDialog';
import type { Terms } from '@/lib/placement/view';
import { workloadIdSchema } from '@/lib/placement/workload';
import { apiUrl } from '@/lib/urls';
import { TermsEditor } from './TermsEditor';

/** `target` is `NAMESPACE` or `NAMESPACE/KIND/NAME`, as on the command line. */
export default function TermsDialog({ target, onClose }: { target: string; onClose: () => void }): ReactNode {
  const [namespace = '', kind, name] = target.split('/');
  const query = useOnce<Terms>(
    apiUrl.cluster(useCluster(), ['placement', namespace, 'terms'], { kind, name }),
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
