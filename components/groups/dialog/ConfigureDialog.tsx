import type { ReactNode } from 'react';
import { useLive, useOnce } from '@/components/data/api';
import { useCluster } from '@/components/data/cluster';
import { QueryDialog } from '@/components/ui/QueryDialog';
import { clusterUrl } from '@/lib/api/route-url';
import { pickSettings } from '@/lib/capi/settings/values';
import { GroupEditor } from './GroupEditor';

interface Props {
  name: string;
  kind?: string;
  onClose: () => void;
}

export default function ConfigureDialog({ name, kind, onClose }: Props): ReactNode {
  const cluster = useCluster();
  const query = useOnce(clusterUrl(cluster, 'groups/:group', { group: name, kind }));
  const groups = useLive(clusterUrl(cluster, 'groups')).data?.items;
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
