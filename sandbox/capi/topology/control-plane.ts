import { CONTROL_PLANE } from '@/sandbox/api/names';
import type { KubeadmControlPlane } from '@/sandbox/api/types';
import { inPlaceSettings } from '@/sandbox/capi/machine-factory';
import type { Builder } from '@/sandbox/capi/topology/builder';
import type { PatchTarget } from '@/sandbox/capi/topology/patches';
import { effectiveSettings } from '@/sandbox/capi/topology/settings';
import { withoutEmpty } from '@/sandbox/kube/json';

export async function buildControlPlane(builder: Builder): Promise<KubeadmControlPlane> {
  const { controlPlane: entry = {}, version } = builder.topology;
  const fromClass = builder.clusterClass.spec.controlPlane;
  const part: PatchTarget = { kind: 'controlPlane', entry };
  const settings = effectiveSettings(fromClass, entry);
  const name = `${builder.scope.cluster.metadata.name}-control-plane`;
  const base: Partial<KubeadmControlPlane['spec']> = builder.render(fromClass, part).spec.template.spec ?? {};
  const { store, cluster } = builder.scope;
  const existing = store.get<KubeadmControlPlane>('KubeadmControlPlane', cluster.metadata.namespace, name);
  const infrastructureRef = await builder.copy(
    builder.render(fromClass.machineInfrastructure, part),
    name,
    existing?.spec.machineTemplate.spec.infrastructureRef,
  );
  const metadata = builder.metadata(name, settings.metadata);

  const plane = await builder.apply<KubeadmControlPlane>({
    kind: 'KubeadmControlPlane',
    metadata,
    spec: {
      ...base,
      version,
      replicas: entry.replicas,
      rollout: withoutEmpty({ ...base.rollout, ...settings.rollout }),
      machineTemplate: {
        metadata: withoutEmpty({ labels: metadata.labels, annotations: metadata.annotations }),
        spec: { ...inPlaceSettings(settings), infrastructureRef },
      },
    },
  });
  await builder.healthCheck(plane, settings, { [CONTROL_PLANE]: '' });
  return plane;
}
