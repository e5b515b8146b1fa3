import type { LifecycleFindings } from '@/lib/features/groups/kinds';
import type { Wording } from '@/lib/plan/kinds';
import { providerName } from '@/lib/providers/registry';
import { names } from './names';

export const LIFECYCLE_WORDING: Wording<{ findings: LifecycleFindings }>['findings'] = {
  'gone/group': (_, group) => `The group ${names(group)} does not exist any more, or is being deleted.`,
  'gone/source-group': (_, group) => `There is no worker group ${names(group)} to start from.`,
  'invalid/no-group-name': () => 'Give the group a name, such as gpu.',
  'invalid/group-name-taken': ({ name }) => `The name ${name} is taken. Choose another.`,
  'invalid/provider-not-installed': ({ templateKind }) =>
    `${templateKind} is not installed. Choose another provider.`,
  'invalid/foreign-provider': ({ ownTemplateKind }, group) =>
    `${names(group)} runs on the cluster's own provider, ${providerName(ownTemplateKind)}. Choose another name.`,
  'no-source/template': ({ template, group = 'This cluster' }) =>
    `${group} has no readable ${template} template to start from. Choose another group.`,
  'no-source/worker-class': () => 'The ClusterClass cannot be read, or has no class for workers.',
  'bootstrap-guessed': () =>
    "No worker group exists to copy, so the bootstrap template has only the control plane's node registration, users and NTP servers. Check it in the YAML diff.",
  'bootstrap-foreign': ({ source, templateKind }) =>
    `The bootstrap template is a copy of that of ${source}, which runs on another provider. Check in the YAML diff that it suits ${providerName(templateKind)}.`,
  'other-os': ({ from, to, hasOwnImage }) => {
    const copied = hasOwnImage ? 'The bootstrap template is' : 'The image and the bootstrap template are';
    return `${copied} copied from a ${from} group. Check in the YAML diff that this suits ${to}.`;
  },
  'not-possible/delete-pool': () => 'Nodedeck cannot delete a MachinePool.',
  'not-possible/delete-control-plane': () =>
    'A cluster has exactly one control plane, which cannot be deleted.',
  'not-possible/delete-last-running-group': (_, template) =>
    `${names(template)} is a template only, so this is the last group that can run pods. Clear "Use as template only" first.`,
  'use-unknown/group-templates': ({ message }) => `Its templates stay, since others may use them. ${message}`,
  'last-workers': () => 'This is the last worker group. Its pods will have nowhere to run.',
  'well-known': (_, group) => `${names(group)} is one of the two groups that a cluster is expected to have.`,
};
