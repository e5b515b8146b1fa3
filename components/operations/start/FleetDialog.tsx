import Stack from '@mui/material/Stack';
import { keepPreviousData, skipToken, useQuery } from '@tanstack/react-query';
import { sortBy, union, uniq } from 'es-toolkit';
import { useState, type ReactNode } from 'react';
import { FormProvider } from 'react-hook-form';
import { useActions, valueOf } from '@/components/data/actions';
import { useOnce } from '@/components/data/api';
import OperationReview from '@/components/operations/review/OperationReview';
import { FieldSection, TextControl } from '@/components/ui/fields';
import { FormDialog } from '@/components/ui/FormDialog';
import { QueryDialog } from '@/components/ui/QueryDialog';
import { QueryError } from '@/components/ui/StateNotice';
import { useCheckedForm } from '@/components/ui/useCheckedForm';
import { rootUrl } from '@/lib/api/route-url';
import { compareNames, nameList } from '@/lib/base/text';
import { workerRank } from '@/lib/capi/group';
import type { ClusterRow } from '@/lib/features/clusters/cluster-row';
import type { FleetGroupRow } from '@/lib/features/groups/fleet-row';
import { EMPTY_FORM, readOperationForm, type OperationForm } from '@/lib/features/operations/form';
import { replacementRows, rulesOf, upgradeRows } from '@/lib/features/operations/image-rows';
import type { FleetRequest } from '@/lib/features/operations/schemas';
import { clusterKey, parseClusterKey, type ClusterRef } from '@/lib/kube/cluster-ref';
import { ClusterChoice, type ChosenClusters } from './ClusterChoice';
import { GroupOrder } from './GroupOrder';
import { ImageFields } from './ImageFields';
import { PaceFields } from './PaceFields';

interface Props {
  type: FleetRequest['type'];
  /** Without it, the operator chooses the clusters. */
  only?: ClusterRef;
  chosen: string[];
  onClose: () => void;
}

interface Fleet {
  title: string;
  clusters: ClusterRow[];
  groups: FleetGroupRow[];
}

/** Where workers are behind their control plane, the version to reach is known. */
function catchUpVersion(groups: FleetGroupRow[]): string {
  const version = groups.find(({ role }) => role === 'control-plane')?.version;
  return version && groups.some((group) => group.version && group.version !== version) ? version : '';
}

function workerNames(groups: FleetGroupRow[]): string[] {
  const workers = groups.filter(({ role }) => role !== 'control-plane');
  const rank = ({ name, cluster }: FleetGroupRow): number => workerRank(name, parseClusterKey(cluster).name);
  return uniq(sortBy(workers, [rank]).map(({ name }) => name));
}

function FleetForm({
  type,
  only,
  chosen,
  onClose,
  title,
  clusters: all,
  groups: allGroups,
}: Props & Fleet): ReactNode {
  const actions = useActions();
  const [choice, setChoice] = useState<ChosenClusters>({
    keys: only ? [clusterKey(only)] : chosen,
    canaries: [],
  });
  const [order, setOrder] = useState<string[]>([]);
  const [typed, setTyped] = useState<Record<string, string>>({});
  const [request, setRequest] = useState<FleetRequest>();
  const [isStarted, setStarted] = useState(false);
  const clusters = all
    .map(clusterKey)
    .filter((key) => choice.keys.includes(key))
    .map(parseClusterKey);
  const groups = allGroups.filter(({ cluster }) => choice.keys.includes(cluster));
  const { methods, reading } = useCheckedForm(
    { ...EMPTY_FORM, to: only && type === 'upgrade' ? catchUpVersion(groups) : '' },
    (values: OperationForm) => readOperationForm(values, type === 'upgrade' ? ['to'] : []),
  );
  const { to, via, atOnce, pace } = reading;

  const sketch = to &&
    clusters.length > 0 && {
      type: 'upgrade' as const,
      to,
      via,
      clusters,
      includeGitOwned: pace.includeGitOwned,
    };
  const proposals = useQuery({
    queryKey: ['proposed images', sketch],
    queryFn: sketch ? () => valueOf(actions.planOperation(sketch)) : skipToken,
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
  const planned = sketch ? (proposals.data?.images ?? []) : [];
  const rows = type === 'upgrade' ? upgradeRows(planned, !!only) : replacementRows(groups);
  const images = rulesOf(rows, typed);
  const workers = workerNames(groups);
  const names = union(
    order.filter((name) => workers.includes(name)),
    workers,
  );
  const known = uniq([
    ...allGroups.flatMap(({ image }) => image ?? []),
    ...planned.map((image) => image.to),
  ]).sort(compareNames);

  const common = {
    clusters,
    canaries: choice.canaries.map(parseClusterKey),
    atOnce,
    images,
    order: names,
    ...pace,
  };
  const submit = methods.handleSubmit(() =>
    setRequest(
      type === 'upgrade' && to ? { type, to, via, ...common } : { type: 'replace-image', ...common },
    ),
  );
  const obstacle =
    (clusters.length === 0 && 'Choose at least one cluster.') ||
    (type === 'replace-image' && images.length === 0 && 'Name at least one new image.');
  const versions = nameList(uniq(groups.flatMap(({ version }) => version ?? [])).sort(compareNames));

  return (
    <FormProvider {...methods}>
      <FormDialog
        tall
        title={title}
        submitLabel="Review"
        dirty={!isStarted && (methods.formState.isDirty || images.length > 0)}
        obstacle={obstacle}
        onSubmit={() => void submit()}
        onClose={onClose}
      >
        <Stack spacing={3}>
          {!only && <ClusterChoice clusters={all} value={choice} onChange={setChoice} />}
          {type === 'upgrade' && (
            <FieldSection title="Version">
              <TextControl
                name="to"
                label="Upgrade to"
                autoFocus={!!only}
                help={versions && `The groups run ${versions} now.`}
              />
              <TextControl
                name="via"
                label="Versions on the way"
                placeholder="The newest that are known"
                help="Each minor version on the way takes a round of its own."
                sx={{ gridColumn: { sm: 'span 2' } }}
              />
            </FieldSection>
          )}
          <QueryError query={proposals} />
          <ImageFields
            rows={rows}
            options={known}
            typed={typed}
            onChange={setTyped}
            hint={
              (clusters.length === 0 && 'Choose the clusters first.') ||
              (type === 'upgrade' && !proposals.data
                ? 'Enter the version, and Nodedeck proposes the images for it.'
                : 'No group has an image to change.')
            }
          />
          {names.length > 1 && <GroupOrder names={names} onChange={setOrder} />}
          <PaceFields hasWaves={!only} soakHelp="How long to watch after each step, for example 10m.">
            {!only && <TextControl name="atOnce" label="Clusters at once" help="The size of a wave." />}
          </PaceFields>
        </Stack>
      </FormDialog>
      {request && (
        <OperationReview
          isOverForm
          request={request}
          onStarted={() => setStarted(true)}
          onClose={() => setRequest(undefined)}
        />
      )}
    </FormProvider>
  );
}

const EVERYTHING = { limit: 5000 };

export default function FleetDialog(props: Props): ReactNode {
  const { type, only, onClose } = props;
  const query = { ...EVERYTHING, q: only && clusterKey(only) };
  const [clusters, groups] = [useOnce(rootUrl('clusters', query)), useOnce(rootUrl('groups', query))];
  const title =
    type === 'replace-image' ? 'Replace image' : only ? `Upgrade cluster ${only.name}` : 'Upgrade clusters';
  if (!clusters.data || !groups.data)
    return <QueryDialog title={title} queries={[clusters, groups]} onClose={onClose} />;
  return <FleetForm {...props} title={title} clusters={clusters.data.items} groups={groups.data.items} />;
}
