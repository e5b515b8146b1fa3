// What a Cluster's topology and its ClusterClass can both say about a group.
import type { ApiVersion } from '@/sandbox/crds/define';
import { healthCheckFields } from '@/sandbox/crds/health-check';
import * as p from '@/sandbox/crds/parts';
import * as s from '@/sandbox/crds/schema';
import type { Properties } from '@/sandbox/crds/schema';

type DefinedIn = 'topology' | 'class';

function healthCheck(version: ApiVersion, definedIn: DefinedIn, moreRemediation?: Properties): Properties {
  const [name, toggle] =
    version === 'v1beta1' ? ['machineHealthCheck', 'enable'] : ['healthCheck', 'enabled'];
  return {
    [name]: s.object("The group's health check.", {
      ...(definedIn === 'topology' && { [toggle]: s.flag('Turns the health check on or off.') }),
      ...healthCheckFields(version, moreRemediation),
    }),
  };
}

export function controlPlaneSettings(version: ApiVersion, definedIn: DefinedIn): Properties {
  return {
    metadata: p.metadata,
    ...p.timeouts(version),
    ...p.taints(version),
    ...healthCheck(version, definedIn),
  };
}

export function workerSettings(version: ApiVersion, definedIn: DefinedIn): Properties {
  const strategy = p.strategy(version);
  const rollout = { strategy, ...(definedIn === 'topology' && { after: p.rolloutAfter }) };
  return {
    class: s.text('The name of the class of worker.'),
    metadata: p.metadata,
    failureDomain: p.failureDomain,
    minReadySeconds: p.minReadySeconds(version),
    ...p.timeouts(version, { order: p.deleteOrder }),
    ...p.taints(version),
    ...healthCheck(version, definedIn, { maxInFlight: p.maxInFlight }),
    ...(version === 'v1beta1' ? { strategy } : { rollout: s.object('How machines are replaced.', rollout) }),
  };
}
