import { useOnce } from '@/components/data/api';
import { useCluster } from '@/components/data/url-state';
import type { ImageChoices } from '@/components/templates/KeyParameterField';
import { apiUrl } from '@/lib/urls';
import type { ImageList } from '@/lib/views/group-form';
import { useGroupDraft } from './context';

/** The VM templates on offer. They load beside the form, so a slow or failing catalogue never blocks it. */
export function useImages(): ImageChoices {
  const cluster = useCluster();
  const ref = useGroupDraft().form.template?.ref;
  const { data, error, isLoading } = useOnce<ImageList>(
    ref && apiUrl.cluster(cluster, ['images'], { kind: ref.kind, template: ref.name }),
  );
  return { options: data?.options ?? [], loading: isLoading, note: error?.message ?? data?.note };
}
