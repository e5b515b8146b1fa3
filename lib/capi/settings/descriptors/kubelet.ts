/** The kubelet's settings and flags. They are edited under Node Configuration, and inherited like any other setting. */
import { omit, pick } from 'es-toolkit';
import { z } from 'zod';
import { kubelet, kubeletFlags } from '@/lib/capi/kubelet/kubeadm';
import { withAllThresholds } from '@/lib/capi/kubelet/rules';
import { defineSetting } from '@/lib/capi/settings/descriptor';
import { directField } from '@/lib/capi/settings/form/fields';
import type { StringMap } from '@/lib/kube/object';
import { FIELDS } from './common';
import { hasBootstrapTemplate } from './nodes';

/** The setting `nodeLabels` stands for this flag. */
export const LABELS_FLAG = 'node-labels';

export const KUBELET_SETTINGS = {
  kubelet: defineSetting({
    ...kubelet,
    ...FIELDS,
    write: (editor, config) => kubelet.write(editor, withAllThresholds(kubelet.read(editor), config)),
    label: 'Kubelet setting',
    inherited: { isReadable: hasBootstrapTemplate, needsSameOs: () => true },
    shapesNode: true,
  }),
  kubeletFlags: defineSetting({
    ...kubeletFlags,
    read: (scope): StringMap => omit(kubeletFlags.read(scope), [LABELS_FLAG]),
    write: (editor, flags) =>
      kubeletFlags.write(editor, { ...flags, ...pick(kubeletFlags.read(editor), [LABELS_FLAG]) }),
    label: 'Kubelet flag',
    schema: z.record(z.string(), z.string()),
    empty: {},
    // Flags such as provider-id and node-ip are written for one provider.
    inherited: { isReadable: hasBootstrapTemplate, needsSameProvider: true, needsSameOs: () => true },
    field: directField<StringMap>(),
    shapesNode: true,
  }),
};

export const KUBELET_SETTING_NAMES = Object.keys(KUBELET_SETTINGS) as (keyof typeof KUBELET_SETTINGS)[];
