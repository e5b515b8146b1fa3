/** What a group's machines are made from. */
import { isTopology } from '@/lib/capi/group';
import { defineSetting } from '@/lib/capi/settings/descriptor';
import { template, templateOf } from '@/lib/capi/settings/template';
import { clusterVariables, variables } from '@/lib/capi/settings/topology';
import { describeTemplateField } from '@/lib/providers';
import { FIELDS } from './common';

function namesAnImage(keys: string[]): boolean {
  return keys.some((key) => /image|^(ami|template|catalog|os|guest_?os)$/i.test(key));
}

export const MACHINE_SETTINGS = {
  /** The machine template's `spec.template.spec`. */
  template: defineSetting({
    ...FIELDS,
    ...template,
    label: 'Machine template',
    inherited: {
      needsSameProvider: true,
      needsSameOs: namesAnImage,
      isReadable: (scope) => !isTopology(scope.group) && !!templateOf(scope),
    },
    showEntry: describeTemplateField,
    shapesNode: true,
  }),
  /** The ClusterClass's variables as they hold for this group. */
  variables: defineSetting({
    ...FIELDS,
    ...variables,
    label: 'Variable',
    inherited: { needsSameProvider: true, needsSameOs: namesAnImage },
    shapesNode: true,
  }),
  /** The same variables as they hold for the whole cluster. */
  clusterVariables: defineSetting({
    ...FIELDS,
    ...clusterVariables,
    label: 'Cluster variable',
    inherited: false,
  }),
};
