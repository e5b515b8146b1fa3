/** Where v1beta1 keeps the fields that Nodedeck edits. References are left as they are, since only their names change. */
import { isFields, listAt, stringAt, valueAt, withValue, type Path } from '@/lib/base/path';
import { formatDuration } from '@/lib/kube/duration';
import type { KubeObject } from '@/lib/kube/object';

type Conversion = (value: unknown) => unknown;

const pathOf = (dotted: string): Path => dotted.split('.');

const move =
  (from: string, to: string, convert: Conversion = (value) => value): Conversion =>
  (root) => {
    const value = valueAt(root, pathOf(from));
    return value === undefined
      ? root
      : withValue(withValue(root, pathOf(from), undefined), pathOf(to), convert(value));
  };

const all =
  (...conversions: Conversion[]): Conversion =>
  (root) =>
    conversions.reduce((value, convert) => convert(value), root);

/** For a list, on each of its items. */
const at = (path: string, ...conversions: Conversion[]): Conversion =>
  move(path, path, (value) =>
    Array.isArray(value) ? value.map(all(...conversions)) : all(...conversions)(value),
  );

const seconds = (from: string, to: string): Conversion =>
  move(from, to, (value) => formatDuration(Number(value)));

const argumentMap = (path: string): Conversion =>
  move(path, path, (list) =>
    Object.fromEntries(
      listAt(list, []).map((item) => [stringAt(item, ['name']) ?? '', valueAt(item, ['value'])]),
    ),
  );

const TIMEOUTS = all(
  ...['nodeDrainTimeout', 'nodeVolumeDetachTimeout', 'nodeDeletionTimeout'].map((name) =>
    seconds(`deletion.${name}Seconds`, name),
  ),
);

const STRATEGY = all(
  move('rollout.strategy', 'strategy'),
  move('deletion.order', 'strategy.rollingUpdate.deletePolicy'),
);

const HEALTH_CHECK = all(
  at('checks.unhealthyNodeConditions', seconds('timeoutSeconds', 'timeout')),
  at('checks.unhealthyMachineConditions', seconds('timeoutSeconds', 'timeout')),
  move('checks.unhealthyNodeConditions', 'unhealthyConditions'),
  move('checks.unhealthyMachineConditions', 'unhealthyMachineConditions'),
  seconds('checks.nodeStartupTimeoutSeconds', 'nodeStartupTimeout'),
  move('remediation.triggerIf.unhealthyLessThanOrEqualTo', 'maxUnhealthy'),
  move('remediation.triggerIf.unhealthyInRange', 'unhealthyRange'),
  move('remediation.templateRef', 'remediationTemplate'),
);

const KUBEADM = all(
  ...['initConfiguration', 'joinConfiguration'].map((phase) =>
    argumentMap(`${phase}.nodeRegistration.kubeletExtraArgs`),
  ),
  ...['apiServer', 'controllerManager', 'scheduler', 'etcd.local'].map((part) =>
    argumentMap(`clusterConfiguration.${part}.extraArgs`),
  ),
);

const MACHINES = all(at('template.spec', TIMEOUTS), move('template.spec.minReadySeconds', 'minReadySeconds'));

const TOPOLOGY_ENTRY = all(
  TIMEOUTS,
  STRATEGY,
  move('healthCheck.remediation.maxInFlight', 'strategy.remediation.maxInFlight'),
  move('healthCheck', 'machineHealthCheck', all(HEALTH_CHECK, move('enabled', 'enable'))),
);

const SPECS: Record<string, Conversion | undefined> = {
  MachineDeployment: all(
    MACHINES,
    STRATEGY,
    move('remediation.maxInFlight', 'strategy.remediation.maxInFlight'),
    move('rollout.after', 'rolloutAfter'),
    move('machineNaming', 'machineNamingStrategy'),
  ),
  MachinePool: MACHINES,
  MachineHealthCheck: HEALTH_CHECK,
  KubeadmConfigTemplate: at('template.spec', KUBEADM),
  KubeadmControlPlane: all(
    at('kubeadmConfigSpec', KUBEADM),
    move('machineTemplate', 'machineTemplate', (template) => {
      const { spec, ...rest } = isFields(template) ? template : {};
      return TIMEOUTS({ ...rest, ...(isFields(spec) && spec) });
    }),
    move('rollout.strategy', 'rolloutStrategy'),
    move('rollout.after', 'rolloutAfter'),
    move('rollout.before', 'rolloutBefore'),
    move(
      'remediation',
      'remediationStrategy',
      all(
        seconds('retryPeriodSeconds', 'retryPeriod'),
        seconds('minHealthyPeriodSeconds', 'minHealthyPeriod'),
      ),
    ),
    move('machineNaming', 'machineNamingStrategy'),
  ),
  Cluster: at(
    'topology',
    move('classRef.name', 'class'),
    move('classRef.namespace', 'classNamespace'),
    ...['controlPlane', 'workers.machineDeployments', 'workers.machinePools'].map((path) =>
      at(path, TOPOLOGY_ENTRY),
    ),
  ),
};

/** Nothing for a kind whose conversion is not known, such as a provider's. */
export function toV1beta1(object: KubeObject): KubeObject | undefined {
  const convert = object.apiVersion.endsWith('cluster.x-k8s.io/v1beta2') ? SPECS[object.kind] : undefined;
  return (
    convert && { ...object, apiVersion: object.apiVersion.replace(/2$/, '1'), spec: convert(object.spec) }
  );
}
