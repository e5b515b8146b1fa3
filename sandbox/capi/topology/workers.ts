import { omit } from 'es-toolkit';
import { workerClassOf, type WorkerEntry } from '@/sandbox/api/cluster';
import { DEFER_UPGRADE, HOLD_UPGRADE_SEQUENCE, TOPOLOGY_ENTRY } from '@/sandbox/api/names';
import type { MachineDeployment } from '@/sandbox/api/types';
import { inPlaceSettings } from '@/sandbox/capi/machine-factory';
import { randomName } from '@/sandbox/capi/names';
import type { Builder } from '@/sandbox/capi/topology/builder';
import type { PatchTarget } from '@/sandbox/capi/topology/patches';
import { effectiveSettings } from '@/sandbox/capi/topology/settings';
import { withoutEmpty } from '@/sandbox/kube/json';

export async function buildWorkers(
  builder: Builder,
  entry: WorkerEntry,
  existing: MachineDeployment | undefined,
): Promise<void> {
  const fromClass = workerClassOf(builder.clusterClass, entry);
  if (!fromClass) throw new Error(`the ClusterClass has no worker class ${entry.class}`);
  const part: PatchTarget = { kind: 'machineDeployment', entry };
  const settings = effectiveSettings(fromClass, entry);
  const { order, ...timeouts } = settings.deletion ?? {};

  const clusterName = builder.scope.cluster.metadata.name;
  const baseName = `${clusterName}-${entry.name}`;
  const name = existing?.metadata.name ?? randomName(baseName);
  const current = existing?.spec.template.spec;
  const identity = { [TOPOLOGY_ENTRY]: entry.name };
  const matchLabels = { ...builder.ownLabels, ...identity };
  const labels = { ...settings.metadata?.labels, ...matchLabels };
  const annotations = withoutEmpty(
    omit(settings.metadata?.annotations ?? {}, [DEFER_UPGRADE, HOLD_UPGRADE_SEQUENCE]),
  );

  const deployment = await builder.apply<MachineDeployment>({
    kind: 'MachineDeployment',
    metadata: builder.metadata(name, { labels, annotations }),
    spec: {
      clusterName,
      replicas: entry.replicas,
      selector: { matchLabels },
      rollout: settings.rollout,
      deletion: withoutEmpty({ order }),
      remediation: withoutEmpty({ maxInFlight: settings.healthCheck?.remediation?.maxInFlight }),
      template: {
        metadata: { labels, annotations },
        spec: {
          ...inPlaceSettings({ ...settings, deletion: withoutEmpty(timeouts) }),
          clusterName,
          version: builder.topology.version,
          failureDomain: settings.failureDomain,
          infrastructureRef: await builder.copy(
            builder.render(fromClass.infrastructure, part),
            baseName,
            current?.infrastructureRef,
            identity,
          ),
          bootstrap: {
            configRef: await builder.copy(
              builder.render(fromClass.bootstrap, part),
              baseName,
              current?.bootstrap.configRef,
              identity,
            ),
          },
        },
      },
    },
  });
  await builder.healthCheck(deployment, settings, identity);
}
