import { type ApiVersion, type Crd, defineCrd, GROUPS } from '@/sandbox/crds/define';
import * as p from '@/sandbox/crds/parts';
import * as s from '@/sandbox/crds/schema';
import type { Properties, Schema } from '@/sandbox/crds/schema';

function machineSpec(version: ApiVersion): Schema {
  return s.object(
    'One machine of a cluster.',
    {
      clusterName: p.clusterName,
      version: p.kubernetesVersion,
      failureDomain: p.failureDomain,
      providerID: s.text("The provider's name for the machine, which its Node has too."),
      infrastructureRef: p.reference(version, "The provider's machine, or its template."),
      bootstrap: s.mayBeEmpty(
        s.object('How the machine joins the cluster.', {
          configRef: p.reference(version, 'The bootstrap configuration, or its template.'),
          dataSecretName: s.mayBeEmpty(s.text('The Secret that holds the bootstrap data.')),
        }),
      ),
      readinessGates: p.readinessGates,
      ...p.timeouts(version),
      ...p.taints(version),
      ...(version === 'v1beta2' && { minReadySeconds: p.minReadySeconds(version) }),
    },
    ['bootstrap', 'clusterName', 'infrastructureRef'],
  );
}

function groupSpec(version: ApiVersion, description: string, required: string[], fields: Properties): Schema {
  const older = version === 'v1beta1';
  const template = { metadata: p.metadata, spec: machineSpec(version) };
  return s.object(
    description,
    {
      clusterName: p.clusterName,
      replicas: p.replicas,
      template: s.object('What each machine is like.', template, older ? undefined : ['spec']),
      ...(older && { minReadySeconds: p.minReadySeconds(version) }),
      ...fields,
    },
    ['clusterName', ...required],
  );
}

const deletion = s.object('How machines are deleted.', { order: p.deleteOrder });

function deploymentFields(version: ApiVersion): Properties {
  if (version === 'v1beta1') {
    return {
      strategy: p.strategy(version),
      rolloutAfter: p.rolloutAfter,
      progressDeadlineSeconds: s.integer('Seconds without progress after which a rollout counts as failed.'),
      revisionHistoryLimit: s.integer('How many empty old MachineSets are kept.'),
    };
  }
  return {
    rollout: s.object('When and how machines are replaced.', {
      after: p.rolloutAfter,
      strategy: p.strategy(version),
    }),
    remediation: s.object('How unhealthy machines are repaired.', { maxInFlight: p.maxInFlight }),
    deletion,
  };
}

export function machineCrds(version: ApiVersion): Crd[] {
  const common = { group: GROUPS.core, version };
  const group = {
    ...common,
    scalable: true,
    columns: { Cluster: '.spec.clusterName', Desired: '.spec.replicas', Ready: '.status.readyReplicas' },
  };
  return [
    defineCrd({
      ...common,
      kind: 'Machine',
      shortName: 'ma',
      columns: { Node: '.status.nodeRef.name', Phase: '.status.phase', Version: '.spec.version' },
      spec: machineSpec(version),
    }),
    defineCrd({
      ...group,
      kind: 'MachineSet',
      shortName: 'ms',
      spec: groupSpec(
        version,
        'A number of identical machines.',
        version === 'v1beta1' ? ['selector'] : ['selector', 'template'],
        {
          selector: p.selector,
          ...(version === 'v1beta1' ? { deletePolicy: p.deleteOrder } : { deletion }),
        },
      ),
    }),
    defineCrd({
      ...group,
      kind: 'MachineDeployment',
      shortName: 'md',
      spec: groupSpec(
        version,
        'A group of machines that is updated by replacing them.',
        ['selector', 'template'],
        {
          selector: p.selector,
          paused: s.flag('Stops rollouts. Scaling goes on.'),
          ...deploymentFields(version),
        },
      ),
    }),
    defineCrd({
      ...group,
      kind: 'MachinePool',
      shortName: 'mp',
      spec: groupSpec(version, 'A group of machines that the provider manages as one.', ['template'], {
        providerIDList: s.mayBeEmpty(s.strings('The provider IDs of its machines.')),
        failureDomains: s.mayBeEmpty(s.strings('The failure domains that it spans.')),
      }),
    }),
  ];
}
