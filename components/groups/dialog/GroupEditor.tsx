import Alert from '@mui/material/Alert';
import Box from '@mui/material/Box';
import { lazy, Suspense, type ReactNode } from 'react';
import { FormProvider } from 'react-hook-form';
import { useOnce } from '@/components/data/api';
import { useConsole, useWriteObstacle } from '@/components/data/console';
import { useCluster } from '@/components/data/cluster';
import { useReview } from '@/components/review/ReviewProvider';
import { FormDialog, UNCHANGED } from '@/components/ui/FormDialog';
import { useFormTabs, type FormTab } from '@/components/ui/FormTabs';
import { PageLink } from '@/components/ui/PageLink';
import { clusterUrl } from '@/lib/api/route-url';
import { groupNeed } from '@/lib/capi/rights';
import type { Change } from '@/lib/api/changes';
import type { FormValues } from '@/lib/features/groups/form-values';
import type { FormReading } from '@/lib/features/groups/read-form';
import { describeOwner, syncsFromGit } from '@/lib/kube/gitops';
import { pageUrl } from '@/lib/api/urls';
import type { GroupForm, NewGroupForm } from '@/lib/features/groups/form-view';
import type { GroupRow } from '@/lib/features/groups/group-row';
import { CapacityFields } from './CapacityFields';
import { ClusterApiTab } from './ClusterApiTab';
import { GroupDraftContext, isNewGroup } from './context';
import { HealthCheckTab } from './HealthCheckTab';
import { TaintsTab } from './TaintsTab';
import { TemplateTab } from './TemplateTab';
import { useGroupForm } from './useGroupForm';

const HistoryTab = lazy(() => import('@/components/history/HistoryTab'));

interface Props {
  title: string;
  form: GroupForm | NewGroupForm;
  live?: GroupRow;
  /** Edits to start with. */
  carried?: Partial<FormValues>;
  /** Whether `carried` is only a suggestion, which closing does not lose. */
  isPreset?: boolean;
  /** Fields above the tabs. */
  lead?: ReactNode;
  toChange: (reading: FormReading, values: FormValues) => Change;
  /** Takes the change further, in place of the review. */
  onNext?: (change: Change) => void;
  onClose: () => void;
}

const TABS: FormTab[] = [
  { id: 'cluster-api', label: 'Cluster API', content: <ClusterApiTab /> },
  {
    id: 'template',
    label: 'InfraMachineTemplate',
    content: <TemplateTab />,
    fields: ['template', 'variables'],
  },
  { id: 'taints', label: 'Taints', content: <TaintsTab />, fields: ['taints', 'joinTaints'] },
  {
    id: 'health',
    label: 'MachineHealthCheck',
    content: <HealthCheckTab />,
    fields: ['healthChecks', 'maxInFlight'],
  },
];

/** The others stand above the tabs. */
const onTabs = (errors: object): string[] =>
  Object.keys(errors).filter((field) => !['name', 'provider', 'capacity'].includes(field));

/** On OpenShift the pools are not the groups. */
function NodeConfigLink({ group }: { group: string }): ReactNode {
  const cluster = useCluster();
  const { data } = useOnce(clusterUrl(cluster, 'pools', { limit: 1 }));
  const pool = data?.platform === 'openshift' ? undefined : group;
  return <PageLink href={pageUrl.cluster(cluster, 'node-config', { pool })}>Node Configuration</PageLink>;
}

/** The form behind Group Configuration and Add Worker Node Group. One Save covers all its tabs. */
export function GroupEditor({
  title,
  form,
  live,
  carried,
  isPreset,
  lead,
  toChange,
  onNext,
  onClose,
}: Props): ReactNode {
  const cluster = useCluster();
  const review = useReview();
  const { methods, values, reading, untouched, refusals, showRefusals } = useGroupForm(form, carried);
  const isNew = isNewGroup(form);
  const proposes = useConsole()?.proposes && syncsFromGit(form.owner);

  const dirty = reading.changed.length > 0 || reading.problems.length > 0 || values.name !== form.name;
  const history = (
    <Suspense>
      <HistoryTab
        group={{ name: form.name, kind: form.kind, topology: form.topology }}
        dirty={dirty}
        onRolledBack={onClose}
      />
    </Suspense>
  );
  const tabs = useFormTabs(
    [
      ...TABS.filter(({ id }) => !(id === 'taints' && form.controlPlane)),
      ...(isNew ? [] : [{ id: 'history', label: 'History', content: history }]),
    ],
    onTabs(methods.formState.errors),
  );

  const obstacle =
    useWriteObstacle('management')(groupNeed(isNew ? 'create' : 'patch', form, cluster.name)) ??
    (!dirty && !isNew && UNCHANGED);
  const submit = methods.handleSubmit(
    () => {
      const change = toChange(reading, values);
      if (onNext) onNext(change);
      else review({ cluster, change, onApplied: onClose, onBlocked: showRefusals });
    },
    (errors) => tabs.reveal(onTabs(errors)),
  );

  const header = (
    <Box sx={{ px: 3 }}>
      {lead}
      <Box sx={{ display: 'flex', alignItems: 'center', justifyContent: 'space-between' }}>
        {tabs.bar}
        {!isNew && !dirty && <NodeConfigLink group={form.name} />}
      </Box>
    </Box>
  );
  return (
    <FormProvider {...methods}>
      <GroupDraftContext value={{ form, reading, live, refusals }}>
        <FormDialog
          tall
          title={title}
          header={header}
          submitLabel={onNext && 'Next'}
          dirty={dirty && !(isPreset && untouched)}
          obstacle={obstacle}
          onSubmit={() => void submit()}
          onClose={onClose}
        >
          {form.owner && (
            <Alert severity={proposes ? 'info' : 'warning'} sx={{ mb: 2 }}>
              {describeOwner(form.owner)} {proposes && 'The review offers to open a pull request.'}
            </Alert>
          )}
          {reading.asksCapacity && <CapacityFields askedFor={reading.asksCapacity} />}
          {tabs.panels}
        </FormDialog>
      </GroupDraftContext>
    </FormProvider>
  );
}
