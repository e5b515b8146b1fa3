import type { ReactNode } from 'react';
import { useLive, useOnce } from '@/components/data/api';
import { useCluster } from '@/components/data/url-state';
import { QueryDialog } from '@/components/ui/QueryDialog';
import { pickSettings } from '@/lib/capi/settings/values';
import { apiUrl } from '@/lib/urls';
import type { GroupForm } from '@/lib/views/group-form';
import type { GroupListing } from '@/lib/views/group-row';
import { GroupEditor } from './GroupEditor';

interface Props {
  name: string;
  kind?: string;
  onClose: () => void;
}

export default function ConfigureDialog({ name, kind, onClose }: Props): ReactNode {
  const cluster = useCluster();
  const query = useOnce<GroupForm>(apiUrl.cluster(cluster, ['groups', name], { kind }));
  const groups = useLive<GroupListing>(apiUrl.cluster(cluster, ['groups'])).data?.items;
  const form = query.data;
  const title = `Group Configuration: ${name}`;
  if (!form) return <QueryDialog title={title} queries={[query]} onClose={onClose} />;

  return (
    <GroupEditor
      title={title}
      form={form}
      live={groups?.find((group) => group.name === form.name && group.kind === form.kind)}
      onClose={onClose}
      toChange={({ settings, changed, answers }) => ({
        type: 'configure-group',
        group: { name: form.name, kind: form.kind },
        from: pickSettings(form.values, changed),
        to: pickSettings(settings, changed),
        ...answers,
      })}
    />
  );
}
