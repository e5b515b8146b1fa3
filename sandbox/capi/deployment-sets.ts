// What the MachineSets of a MachineDeployment look like.
import { DEPLOYMENT_NAME, DISABLE_MACHINE_CREATE, REVISION } from '@/sandbox/api/names';
import type { MachineDeployment, MachineSet } from '@/sandbox/api/types';
import { inPlaceSettings } from '@/sandbox/capi/machine-factory';
import { numericHash, randomName } from '@/sandbox/capi/names';
import type { Scope } from '@/sandbox/capi/reconciler';
import { rolloutLimitsOf } from '@/sandbox/capi/rollout';
import { withoutEmpty } from '@/sandbox/kube/json';
import { annotationOf, controlledBy, type KubeObject, labelOf } from '@/sandbox/kube/object';

const HASH = 'machine-template-hash';
const NOT_PROPAGATED = 'kubectl.kubernetes.io/last-applied-configuration';

export const revisionOf = (object: KubeObject): number => Number(annotationOf(object, REVISION)) || 0;

interface SetState {
  replicas: number;
  revision: number;
  current: boolean;
}

/** Creates a set, or brings one in line with all that changes in place. */
export function applySet(
  deployment: MachineDeployment,
  existing: MachineSet | undefined,
  { replicas, revision, current }: SetState,
  { store, apiVersion }: Scope,
): Promise<MachineSet> {
  // Up to Cluster API 1.11, changes in place reach only the current set.
  const source = existing && !current && apiVersion === 'v1beta1' ? existing : deployment;
  const { clusterName, selector, template, deletion } = source.spec;
  const name = existing?.metadata.name ?? randomName(deployment.metadata.name);
  const hash = {
    [HASH]: (existing && labelOf(existing, HASH)) ?? `${numericHash(template)}-${name.slice(-5)}`,
  };
  const labels = { ...template.metadata?.labels, ...hash };
  const { desired, surge, onDelete } = rolloutLimitsOf(deployment);
  const handedDown = Object.entries(source.metadata.annotations ?? {}).filter(
    ([key]) => key !== NOT_PROPAGATED,
  );

  return store.apply<MachineSet>('capi-machinedeployment', {
    kind: 'MachineSet',
    metadata: {
      name,
      namespace: deployment.metadata.namespace,
      labels: { ...labels, [DEPLOYMENT_NAME]: deployment.metadata.name },
      annotations: {
        ...Object.fromEntries(handedDown),
        [REVISION]: `${revision}`,
        'machinedeployment.clusters.x-k8s.io/desired-replicas': `${desired}`,
        'machinedeployment.clusters.x-k8s.io/max-replicas': `${desired + surge}`,
        [DISABLE_MACHINE_CREATE]: `${onDelete && !current}`,
      },
      ownerReferences: [controlledBy(deployment)],
    },
    spec: {
      clusterName,
      replicas,
      deletion,
      selector: { ...selector, matchLabels: { ...selector.matchLabels, ...hash } },
      template: {
        // Server-side apply turns a map that has become empty into null, which the schema refuses.
        metadata: { labels, annotations: withoutEmpty(template.metadata?.annotations) },
        spec: { ...(existing ?? deployment).spec.template.spec, ...inPlaceSettings(template.spec) },
      },
    },
  });
}
