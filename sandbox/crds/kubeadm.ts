import { type ApiVersion, type Crd, defineCrd, GROUPS } from '@/sandbox/crds/define';
import { kubeadmConfigSpec } from '@/sandbox/crds/kubeadm-config';
import * as p from '@/sandbox/crds/parts';
import * as s from '@/sandbox/crds/schema';
import type { Properties, Schema } from '@/sandbox/crds/schema';

function machineTemplate(version: ApiVersion): Schema {
  const description = 'What each machine is like.';
  const fields = {
    infrastructureRef: p.reference(version, "The provider's machine template."),
    readinessGates: p.readinessGates,
    ...p.timeouts(version),
    ...p.taints(version),
  };
  if (version === 'v1beta1') {
    return s.object(description, { metadata: p.metadata, ...fields }, ['infrastructureRef']);
  }
  const spec = s.object(description, fields, ['infrastructureRef']);
  return s.object(description, { metadata: p.metadata, spec }, ['spec']);
}

function rolloutAndRepair(version: ApiVersion): Properties {
  const older = version === 'v1beta1';
  const strategy = s.object(
    'The rollout strategy.',
    {
      type: s.choice('How outdated machines are replaced.', ['RollingUpdate']),
      rollingUpdate: s.object('The pace of a rolling update.', {
        maxSurge: s.intOrString('1 adds a machine first, 0 removes one first.'),
      }),
    },
    older ? undefined : ['type'],
  );
  const before = s.object('Replaces machines ahead of an event.', {
    certificatesExpiryDays: s.integer('Days before their certificates expire.', older ? {} : { minimum: 7 }),
  });
  const remediation = s.object('How unhealthy machines are repaired.', {
    maxRetry: s.integer('How often a failed repair is tried again. Unset is no limit.'),
    ...p.duration(version, 'retryPeriod', 'The wait before another try.'),
    ...p.duration(version, 'minHealthyPeriod', 'A failure after this long is a new one, not a retry.'),
  });
  if (!older) {
    const rollout = s.object('When and how machines are replaced.', {
      after: p.rolloutAfter,
      before,
      strategy: { ...strategy, minProperties: 1 },
    });
    return { rollout, remediation };
  }
  return {
    rolloutAfter: p.rolloutAfter,
    rolloutBefore: before,
    rolloutStrategy: strategy,
    remediationStrategy: remediation,
  };
}

export function kubeadmCrds(version: ApiVersion): Crd[] {
  const config = kubeadmConfigSpec(version);
  const bootstrap = { group: GROUPS.bootstrap, version };
  const controlPlane = { group: GROUPS.controlPlane, version };
  const template = s.object('What is stamped out.', { metadata: p.metadata, spec: config });
  const shared = { kubeadmConfigSpec: config, ...rolloutAndRepair(version) };
  return [
    defineCrd({ ...bootstrap, kind: 'KubeadmConfig', spec: config }),
    defineCrd({
      ...bootstrap,
      kind: 'KubeadmConfigTemplate',
      spec: s.object('A template for the bootstrap configuration of a group.', { template }, ['template']),
    }),
    defineCrd({
      ...controlPlane,
      kind: 'KubeadmControlPlane',
      shortName: 'kcp',
      scalable: true,
      columns: { Desired: '.spec.replicas', Ready: '.status.readyReplicas', Version: '.spec.version' },
      spec: s.object(
        'A control plane that kubeadm sets up.',
        {
          replicas: p.replicas,
          version: p.kubernetesVersion,
          machineTemplate: machineTemplate(version),
          ...shared,
        },
        [...(version === 'v1beta1' ? ['kubeadmConfigSpec'] : []), 'machineTemplate', 'version'],
      ),
    }),
    defineCrd({
      ...controlPlane,
      kind: 'KubeadmControlPlaneTemplate',
      spec: p.templateOf(
        version,
        'The control plane of a ClusterClass.',
        s.openObject('The control plane.', shared),
      ),
    }),
  ];
}
