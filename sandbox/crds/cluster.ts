import { type ApiVersion, type Crd, defineCrd, GROUPS } from '@/sandbox/crds/define';
import * as p from '@/sandbox/crds/parts';
import * as s from '@/sandbox/crds/schema';
import type { Schema } from '@/sandbox/crds/schema';
import { controlPlaneSettings, workerSettings } from '@/sandbox/crds/topology';

const values = s.list(
  "Values for the class's variables.",
  s.object('A value.', { name: s.text('The variable.'), value: s.anything('Its value.') }, ['name', 'value']),
  s.keyedBy('name'),
);

const variables = s.object('Variables that differ for this group.', { overrides: values });

function topology(version: ApiVersion): Schema {
  const name = s.text('The ClusterClass.');
  const namespace = s.text("Its namespace, if not the Cluster's.");
  const classFields: s.Properties =
    version === 'v1beta1'
      ? { class: name, classNamespace: namespace }
      : { classRef: s.object('The ClusterClass.', { name, namespace }, ['name']) };
  const entry = s.object(
    'A group of workers.',
    {
      name: s.text("The group's name within the topology."),
      replicas: p.replicas,
      variables,
      ...workerSettings(version, 'topology'),
    },
    ['class', 'name'],
  );
  return s.object(
    'The shape of a cluster that is built from a ClusterClass.',
    {
      ...classFields,
      version: p.kubernetesVersion,
      variables: values,
      controlPlane: s.object('The control plane.', {
        replicas: p.replicas,
        variables,
        ...controlPlaneSettings(version, 'topology'),
        ...(version === 'v1beta2' && {
          rollout: s.object('When machines are replaced.', { after: p.rolloutAfter }),
        }),
      }),
      workers: s.object('The workers.', {
        machineDeployments: s.list('The MachineDeployments.', entry, {
          maxItems: 2000,
          ...s.keyedBy('name'),
        }),
        machinePools: s.openList('The MachinePools.', 'name'),
      }),
    },
    [version === 'v1beta1' ? 'class' : 'classRef', 'version'],
  );
}

export function clusterCrd(version: ApiVersion): Crd {
  return defineCrd({
    group: GROUPS.core,
    version,
    kind: 'Cluster',
    shortName: 'cl',
    columns: { Phase: '.status.phase' },
    spec: s.object('A Kubernetes cluster.', {
      paused: s.flag('Stops the controllers of all that belongs to the cluster.'),
      clusterNetwork: s.openObject('The address ranges of pods and services.'),
      controlPlaneEndpoint: s.openObject('The host and port of the API server.'),
      controlPlaneRef: p.reference(version, 'The control plane.'),
      infrastructureRef: p.reference(version, "The provider's cluster."),
      topology: topology(version),
    }),
  });
}
