import { type ApiVersion, type Crd, defineCrd, GROUPS } from '@/sandbox/crds/define';
import * as p from '@/sandbox/crds/parts';
import * as s from '@/sandbox/crds/schema';
import type { Properties, Schema } from '@/sandbox/crds/schema';
import { controlPlaneSettings, workerSettings } from '@/sandbox/crds/topology';

function templated(version: ApiVersion, description: string, more?: Properties): Schema {
  const key = version === 'v1beta1' ? 'ref' : 'templateRef';
  return s.object(description, { [key]: p.versionedReference(version, 'Its template.'), ...more }, [key]);
}

function workerClass(version: ApiVersion): Schema {
  const description = 'A class of worker.';
  const { metadata, ...settings } = workerSettings(version, 'class');
  const templates = {
    metadata: p.metadata,
    bootstrap: templated(version, 'The bootstrap configuration.'),
    infrastructure: templated(version, "The provider's machine."),
  };
  if (version === 'v1beta2') {
    return s.object(description, { ...settings, ...templates }, ['bootstrap', 'class', 'infrastructure']);
  }
  const template = s.object('Its templates.', templates, ['bootstrap', 'infrastructure']);
  return s.object(description, { ...settings, template }, ['class', 'template']);
}

export function clusterClassCrd(version: ApiVersion): Crd {
  return defineCrd({
    group: GROUPS.core,
    version,
    kind: 'ClusterClass',
    shortName: 'cc',
    spec: s.object(
      'A pattern from which clusters are built.',
      {
        infrastructure: templated(version, "The provider's cluster."),
        controlPlane: templated(version, 'The control plane.', {
          machineInfrastructure: templated(version, "The provider's machine."),
          ...controlPlaneSettings(version, 'class'),
        }),
        workers: s.object('The classes of worker.', {
          machineDeployments: s.list('For MachineDeployments.', workerClass(version), {
            maxItems: 100,
            ...s.keyedBy('class'),
          }),
          machinePools: s.openList('For MachinePools.', 'class'),
        }),
        variables: s.list('What a Cluster may set.', s.openObject('A name and a schema.')),
        patches: s.list('How variables change the templates.', s.openObject('A patch.')),
      },
      version === 'v1beta2' ? ['controlPlane', 'infrastructure'] : undefined,
    ),
  });
}
