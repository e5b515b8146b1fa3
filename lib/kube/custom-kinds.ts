import type { GroupKind } from './object';

/** Kubernetes' own groups under `k8s.io`. Others there, such as the Gateway API's, come from CRDs. */
const BUILT_IN = [
  'admissionregistration',
  'apiextensions',
  'apiregistration',
  'authentication',
  'authorization',
  'certificates',
  'coordination',
  'discovery',
  'events',
  'flowcontrol.apiserver',
  'internal.apiserver',
  'metrics',
  'networking',
  'node',
  'rbac.authorization',
  'resource',
  'scheduling',
  'storage',
  'storagemigration',
].map((name) => `${name}.k8s.io`);

/**
 * Why objects of this kind are neither shown nor changed as YAML, if so. It goes by the group's name, so that it
 * takes no right to read CRDs. An aggregated API may serve Secrets under a group of its own.
 */
export function whyNotCustom({ group, kind }: GroupKind): string | undefined {
  if (/^secrets?$/i.test(kind)) return 'Nodedeck never shows Secrets.';
  if (group === 'machineconfiguration.openshift.io' && ['MachineConfig', 'ControllerConfig'].includes(kind))
    return `A ${kind} may hold pull secrets and keys. Node Configuration shows MachineConfigs without them.`;
  return group.includes('.') && !BUILT_IN.includes(group) ? undefined : `${kind} is not a custom resource.`;
}
