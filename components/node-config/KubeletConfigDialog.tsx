import Box from '@mui/material/Box';
import Chip from '@mui/material/Chip';
import Stack from '@mui/material/Stack';
import { dequal as equal } from 'dequal';
import { useState, type ReactNode } from 'react';
import { FormProvider } from 'react-hook-form';
import { useWriteObstacle } from '@/components/data/console';
import { useCluster } from '@/components/data/cluster';
import { useReview } from '@/components/review/ReviewProvider';
import { CheckControl, TextControl } from '@/components/ui/fields';
import { FormDialog, UNCHANGED } from '@/components/ui/FormDialog';
import { useCheckedForm } from '@/components/ui/useCheckedForm';
import { describeFinding } from '@/lib/api/wording';
import { need } from '@/lib/capi/rights';
import { KUBELET_CONFIG } from '@/lib/kube/machine-config-operator';
import { formatLabelList, parseLabelList } from '@/lib/capi/settings/node-metadata';
import { checkKubeletConfig } from '@/lib/features/node-config/openshift/plan-kubelet-config';
import type { KubeletConfigValues } from '@/lib/features/node-config/schemas';
import { dnsLabelProblem } from '@/lib/kube/names';
import type { StringMap } from '@/lib/kube/object';
import { fieldsAt } from '@/lib/base/path';
import { fieldAt } from '@/lib/capi/kubelet/fields';
import {
  controlOf,
  kubeletTexts,
  readKubeletTexts,
  type FormProblem,
  type KubeletTexts,
} from '@/lib/features/node-config/kubelet-form';
import { valuesOf } from '@/lib/features/node-config/openshift/kubelet-config';
import { selects } from '@/lib/features/node-config/openshift/pool';
import { cleanInput, nameList } from '@/lib/base/text';
import type { KubeletConfigRow } from '@/lib/features/node-config/form-view';
import type { PoolRow } from '@/lib/features/node-config/pool-row';
import { KubeletFields } from './KubeletFields';

interface Props {
  /** Missing for a new one. */
  row?: KubeletConfigRow;
  /** All of them, for the settings that a pool has now. */
  configs: KubeletConfigRow[];
  pools: PoolRow[];
  onClose: () => void;
}

interface Texts {
  name: string;
  selector: string;
  autoSizingReserved: boolean;
  kubelet: KubeletTexts;
}

function readTexts(
  opened: KubeletConfigValues,
  texts: Texts,
  isNew: boolean,
): { to: KubeletConfigValues; problems: FormProblem[] } {
  const { config, problems } = readKubeletTexts(opened.kubelet, texts.kubelet);
  const selector = parseLabelList(cleanInput(texts.selector).replace(/:/g, '=').replace(/["']/g, ''));
  const to = { selector, kubelet: config, autoSizingReserved: texts.autoSizingReserved };
  const badName = isNew && dnsLabelProblem(cleanInput(texts.name));
  const refused = checkKubeletConfig(opened, to).map((finding) => ({
    name: finding.field === 'selector' ? finding.field : controlOf(fieldAt(finding.path ?? [])),
    message: describeFinding(finding),
  }));
  return {
    to,
    problems: [...(badName ? [{ name: 'name', message: badName }] : []), ...problems, ...refused],
  };
}

/** The label that the built-in pools have, and that a custom one can be given. */
const labelOf = ({ name }: PoolRow): StringMap => ({
  [`pools.operator.machineconfiguration.openshift.io/${name}`]: '',
});

export default function KubeletConfigDialog({ row, configs, pools, onClose }: Props): ReactNode {
  const cluster = useCluster();
  const review = useReview();
  const writeObstacle = useWriteObstacle('workload')(
    need(row ? 'patch' : 'create', KUBELET_CONFIG, row?.name),
  );
  const [opened] = useState(row?.values ?? valuesOf(undefined));
  const {
    methods,
    values,
    reading: { to, problems },
  } = useCheckedForm(
    {
      ...opened,
      name: row?.name ?? '',
      selector: formatLabelList(opened.selector) ?? '',
      kubelet: kubeletTexts(opened.kubelet),
    },
    (texts: Texts) => readTexts(opened, texts, !row),
  );
  const selector = { ...fieldsAt(row?.selector, []), matchLabels: to.selector };
  const matched = pools.filter((pool) => selects(selector, pool.operator?.labels));
  const model = matched.find(({ sample }) => sample);
  const inForce = configs.find(
    (each) =>
      model &&
      each.condition?.type === 'Success' &&
      each.pools.includes(model.name) &&
      !each.overriddenOn.includes(model.name),
  );
  const dirty = methods.formState.isDirty;
  const submit = methods.handleSubmit(() =>
    review({
      cluster,
      change: { type: 'save-kubelet-config', name: cleanInput(values.name), from: row ? opened : null, to },
      onApplied: onClose,
      onBlocked(blockers) {
        for (const { field, message } of blockers)
          if (field === 'name' || field === 'selector') methods.setError(field, { message });
      },
    }),
  );
  return (
    <FormProvider {...methods}>
      <FormDialog
        title={row ? `Edit KubeletConfig ${row.name}` : 'Create KubeletConfig'}
        dirty={dirty}
        obstacle={writeObstacle ?? (equal(to, opened) && problems.length === 0 && UNCHANGED)}
        onSubmit={() => void submit()}
        onClose={onClose}
      >
        <Stack spacing={2.5} sx={{ pt: 0.5 }}>
          {!row && <TextControl name="name" label="Name" autoFocus placeholder="worker-max-pods" />}
          <Box>
            <TextControl
              name="selector"
              label="Pool selector"
              help={`Labels of pools, as key=value. It matches ${nameList(matched.map(({ name }) => name)) || 'no pool'}.`}
            />
            <Box role="group" aria-label="Pools" sx={{ display: 'flex', flexWrap: 'wrap', gap: 1, mt: 1 }}>
              {pools.map((pool) => (
                <Chip
                  key={pool.name}
                  label={pool.name}
                  color={matched.includes(pool) ? 'primary' : 'default'}
                  onClick={() =>
                    methods.setValue('selector', formatLabelList(labelOf(pool)) ?? '', {
                      shouldDirty: true,
                      shouldValidate: true,
                    })
                  }
                />
              ))}
            </Box>
          </Box>
          <KubeletFields
            shift={{ before: opened.kubelet, after: to.kubelet, platform: 'openshift' }}
            sample={model?.sample ? { ...model.sample, config: inForce?.values.kubelet ?? {} } : undefined}
          />
          <CheckControl name="autoSizingReserved" label="Size the system reserve automatically" />
        </Stack>
      </FormDialog>
    </FormProvider>
  );
}
