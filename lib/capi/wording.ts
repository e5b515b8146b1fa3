/** The sentences for what this layer reports as data. */
import { formatPath } from '@/lib/base/path';
import { nameList } from '@/lib/base/text';
import type { PreflightFailure } from './preflight';
import type { SettingObstacle } from './settings/obstacle';
import type { TemplateUser } from './template-use';

/** A clause, which goes after "because". */
export function describePreflightFailure(failure: PreflightFailure): string {
  if (failure.check === 'MembersAreHealthy') {
    const { machines, components } = failure;
    const which = components.length > 0 ? `${nameList(components)} on ` : '';
    return `the control plane waits for ${which}${nameList(machines)} to be healthy`;
  }
  if (failure.check === 'ControlPlaneIsStable') {
    const state = failure.upgradesTo ? `has yet to reach v${failure.upgradesTo}` : 'is still provisioning';
    return `the control plane ${state} (${failure.check})`;
  }
  const skew = `v${failure.version} and the control plane's v${failure.controlPlaneVersion}`;
  return failure.check === 'KubernetesVersionSkew'
    ? `Kubernetes does not support ${skew} together (${failure.check})`
    : `kubeadm needs ${skew} to be the same minor version (${failure.check})`;
}

export function describeObstacle(obstacle: SettingObstacle): string {
  switch (obstacle.code) {
    case 'unreadable':
      return obstacle.message;
    case 'missing':
      return `The ${obstacle.kind} ${obstacle.name} does not exist.`;
    case 'missing-field': {
      const { kind, path, needs } = obstacle;
      const fact = `This cluster's ${kind} has no field ${formatPath(path)}.`;
      return needs
        ? `${fact} It needs Cluster API ${needs.release} or later, with the feature gate ${needs.featureGate} on.`
        : fact;
    }
    case 'not-offered':
      return `A ${obstacle.kind} does not have this setting.`;
    case 'no-count':
      return `A ${obstacle.kind} has no count to set.`;
    case 'no-remediation':
      return `A ${obstacle.kind} has no settings for remediation, so it may never replace a machine that fails a health check.`;
    case 'no-bootstrap-template':
      return `This ${obstacle.kind} has no bootstrap template to edit here.`;
    case 'no-machine-template':
      return `A ${obstacle.kind} has no machine template.`;
    case 'no-schema':
      return `The API server publishes no schema for ${obstacle.kind}.`;
    case 'class-only':
      return 'Only the ClusterClass can set this.';
    case 'class-makes-template':
      return 'The ClusterClass makes the machine template from its variables.';
    case 'class-sets-value':
      return 'The ClusterClass sets this, so it cannot be empty. Give a value, or change the class.';
    case 'class-sets-key':
      return `The ClusterClass sets ${obstacle.key}, so only a change to the class can remove it.`;
    case 'one-version':
      return 'A ClusterClass cluster has one version. Change it on the control plane.';
    case 'no-class':
      return 'Only a ClusterClass cluster has variables.';
    case 'no-variables':
      return 'The ClusterClass has no variable for these machines, so only a change to the class can alter them.';
    case 'cluster-sets-variable':
      return `${obstacle.name} is set for the whole cluster, so one group cannot leave it empty. Give a value.`;
    case 'no-kubeadm-template':
      return 'This group has no kubeadm template.';
    case 'needs-bootstrap-template':
      return `${obstacle.key} can reach a node only through the bootstrap template. ${describeObstacle(obstacle.cause)} A key under node.cluster.x-k8s.io/ does not need that template.`;
    case 'default-only':
      return 'Only default can be a template.';
    case 'damaged-annotation':
      return `The annotation ${obstacle.key} is damaged or from a newer Nodedeck. Remove it, or upgrade.`;
    case 'scaled-outside':
      return `${obstacle.manager ?? 'An external autoscaler'} sets this count.`;
    case 'taint-gate-off':
      return 'The feature gate MachineTaintPropagation is off. Turn it on with --feature-gates=MachineTaintPropagation=true on the Cluster API controller, or EXP_MACHINE_TAINT_PROPAGATION=true for clusterctl.';
    case 'capacity-unknown':
      return 'To scale up from zero the autoscaler needs the CPU and memory of a machine, and the template does not say. Give both.';
  }
}

/** "MachineDeployment web". */
export function describeTemplateUser({ kind, name, namespace }: TemplateUser): string {
  return `${kind} ${namespace ? `${namespace}/${name}` : name}`;
}
