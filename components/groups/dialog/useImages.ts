import { useOnce } from '@/components/data/api';
import { useCluster } from '@/components/data/cluster';
import type { ImageChoices } from '@/components/templates/KeyParameterField';
import { clusterUrl } from '@/lib/api/route-url';
import { useGroupDraft } from './context';

/** The VM templates on offer. They load beside the form, so a slow or failing catalogue never blocks it. */
export function useImages(): ImageChoices {
  const cluster = useCluster();
  const ref = useGroupDraft().form.template?.ref;
  const { data, error, isLoading } = useOnce(
    ref && clusterUrl(cluster, 'images', { kind: ref.kind, template: ref.name }),
  );
  return { options: data?.options ?? [], loading: isLoading, note: error?.message ?? data?.note };
}
