import ErrorOutlined from '@mui/icons-material/ErrorOutlined';
import Alert from '@mui/material/Alert';
import Box from '@mui/material/Box';
import Tab from '@mui/material/Tab';
import Tabs from '@mui/material/Tabs';
import { lazy, Suspense, useState, type ReactNode } from 'react';
import { FormProvider } from 'react-hook-form';
import { useWriteObstacle } from '@/components/data/console';
import { useCluster, useUrlState } from '@/components/data/url-state';
import { useReview } from '@/components/review/ReviewProvider';
import { FormDialog } from '@/components/ui/FormDialog';
import type { Change } from '@/lib/changes/change';
import type { FormValues } from '@/lib/changes/group/form-values';
import type { FormReading } from '@/lib/changes/group/read-form';
import { describeOwner } from '@/lib/kube/gitops';
import type { GroupForm, NewGroupForm } from '@/lib/views/group-form';
import type { GroupRow } from '@/lib/views/group-row';
import { CapacityFields } from './CapacityFields';
import { ClusterApiTab } from './ClusterApiTab';
import { GroupDraftContext } from './context';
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
  /** Fields above the tabs. */
  lead?: ReactNode;
  toChange: (reading: FormReading, values: FormValues) => Change;
  onClose: () => void;
}

/** `fields` are those whose errors a tab shows. The first tab has all the others. */
const TABS = [
  { id: 'cluster-api', label: 'Cluster API', Panel: ClusterApiTab, fields: [] },
  { id: 'template', label: 'InfraMachineTemplate', Panel: TemplateTab, fields: ['template', 'variables'] },
  { id: 'taints', label: 'Taints', Panel: TaintsTab, fields: ['taints', 'joinTaints'] },
  {
    id: 'health',
    label: 'MachineHealthCheck',
    Panel: HealthCheckTab,
    fields: ['healthChecks', 'maxInFlight'],
  },
];

function tabOf(field: string): string | undefined {
  if (['name', 'provider', 'capacity'].includes(field)) return undefined;
  return (TABS.find(({ fields }) => (fields as string[]).includes(field)) ?? TABS[0])?.id;
}

/** The form behind Group Configuration and Add Worker Node Group. One Save covers all its tabs. */
export function GroupEditor({ title, form, live, carried, lead, toChange, onClose }: Props): ReactNode {
  const cluster = useCluster();
  const review = useReview();
  const { params, update } = useUrlState();
  const { methods, values, reading, refusals, showRefusals } = useGroupForm(form, carried);
  const isNew = 'takenNames' in form;

  const dirty = reading.changed.length > 0 || reading.problems.length > 0 || values.name !== form.name;
  const history = (
    <Suspense>
      <HistoryTab group={{ name: form.name, kind: form.kind }} dirty={dirty} onRolledBack={onClose} />
    </Suspense>
  );
  const tabs = [
    ...TABS.filter(({ id }) => !(id === 'taints' && form.controlPlane)).map(({ id, label, Panel }) => ({
      id,
      label,
      content: <Panel />,
    })),
    ...(isNew ? [] : [{ id: 'history', label: 'History', content: history }]),
  ];
  const current = (tabs.find(({ id }) => id === params.tab) ?? tabs[0])?.id;
  // A tab stays mounted once it has been seen, so that half-typed text survives.
  const [seen, setSeen] = useState([current]);
  if (!seen.includes(current)) setSeen([...seen, current]);
  const failingTabs = Object.keys(methods.formState.errors).map(tabOf);

  const obstacle = useWriteObstacle() ?? (!dirty && !isNew && 'Nothing has changed yet.');
  const submit = methods.handleSubmit(
    () => review({ cluster, change: toChange(reading, values), onApplied: onClose, onBlocked: showRefusals }),
    (errors) => {
      const failing = Object.keys(errors).map(tabOf).filter(Boolean);
      if (failing.length > 0 && !failing.includes(current)) update({ tab: failing[0] });
    },
  );

  const header = (
    <Box sx={{ px: 3 }}>
      {lead}
      <Tabs value={current} onChange={(_, tab: string) => update({ tab })} aria-label="Settings">
        {tabs.map(({ id, label }) => (
          <Tab
            key={id}
            id={`tab-${id}`}
            value={id}
            label={label}
            iconPosition="end"
            icon={failingTabs.includes(id) ? <ErrorOutlined color="error" fontSize="small" /> : undefined}
          />
        ))}
      </Tabs>
    </Box>
  );
  return (
    <FormProvider {...methods}>
      <GroupDraftContext value={{ form, reading, live, refusals }}>
        <FormDialog
          tall
          title={title}
          header={header}
          dirty={dirty}
          obstacle={obstacle}
          onSubmit={() => void submit()}
          onClose={onClose}
        >
          {form.owner && (
            <Alert severity="warning" sx={{ mb: 2 }}>
              {describeOwner(form.owner)}
            </Alert>
          )}
          {reading.asksCapacity && <CapacityFields />}
          {tabs
            .filter(({ id }) => seen.includes(id))
            .map(({ id, content }) => (
              <Box
                key={id}
                role="tabpanel"
                aria-labelledby={`tab-${id}`}
                sx={{ display: id === current ? 'flex' : 'none', flexDirection: 'column', gap: 2.5 }}
              >
                {content}
              </Box>
            ))}
        </FormDialog>
      </GroupDraftContext>
    </FormProvider>
  );
}
