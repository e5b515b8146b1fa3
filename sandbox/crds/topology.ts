// What a Cluster's topology and its ClusterClass can both say about a group.
import type { ApiVersion } from '@/sandbox/crds/define';
import { healthCheckFields } from '@/sandbox/crds/health-check';
import * as p from '@/sandbox/crds/parts';
import * as s from '@/sandbox/crds/schema';
import type { Properties } from '@/sandbox/crds/schema';

type Side = 'topology' | 'class';

function healthCheck(version: ApiVersion, side: Side, moreRemediation?: Properties): Properties {
  const [name, toggle] =
    version === 'v1beta1' ? ['machineHealthCheck', 'enable'] : ['healthCheck', 'enabled'];
  return {
    [name]: s.object("The group's health check.", {
      ...(side === 'topology' && { [toggle]: s.flag('Turns the health check on or off.') }),
      ...healthCheckFields(version, moreRemediation),
    }),
  };
}

export function controlPlaneSettings(version: ApiVersion, side: Side): Properties {
  return {
    metadata: p.metadata,
    ...p.timeouts(version),
    ...p.taints(version),
    ...healthCheck(version, side),
  };
}

export function workerSettings(version: ApiVersion, side: Side): Properties {
  const strategy = p.strategy(version);
  const rollout = { strategy, ...(side === 'topology' && { after: p.rolloutAfter }) };
  return {
    class: s.text('The name of the class of worker.'),
    metadata: p.metadata,
    failureDomain: p.failureDomain,
    minReadySeconds: p.minReadySeconds(version),
    ...p.timeouts(version, { order: p.deleteOrder }),
    ...p.taints(version),
    ...healthCheck(version, side, { maxInFlight: p.maxInFlight }),
    ...(version === 'v1beta1' ? { strategy } : { rollout: s.object('How machines are replaced.', rollout) }),
  };
}
