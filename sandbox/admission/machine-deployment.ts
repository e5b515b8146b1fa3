import * as rules from '@/sandbox/admission/rules';
import { CLUSTER_NAME, DEPLOYMENT_NAME } from '@/sandbox/api/names';
import type { MachineDeployment, MachineSet, Rollout } from '@/sandbox/api/types';
import type { Simulation } from '@/sandbox/api/simulation';
import { describeLabels, isEmptySelector, matches } from '@/sandbox/kube/selector';

export function* checkStrategy(
  field: string,
  { strategy }: Rollout = {},
  { apiVersion }: Simulation,
): rules.FieldErrors {
  const path = `${field}.strategy.rollingUpdate`;
  const { maxSurge, maxUnavailable } = strategy?.rollingUpdate ?? {};
  yield* rules.checkIntOrPercent(`${path}.maxSurge`, maxSurge);
  yield* rules.checkIntOrPercent(`${path}.maxUnavailable`, maxUnavailable);
  if (maxSurge === 0 && maxUnavailable === 0 && apiVersion === 'v1beta2') {
    yield rules.invalid(`${path}.maxSurge`, '0', 'maxUnavailable and maxSurge cannot both be 0');
  }
}

function* checkGroup(
  { spec }: MachineSet,
  old: MachineSet | undefined,
  { apiVersion }: Simulation,
): rules.FieldErrors {
  const { clusterName, bootstrap, version } = spec.template.spec;
  if (old && old.spec.clusterName !== spec.clusterName)
    yield rules.forbidden('spec.clusterName', 'field is immutable');
  if (clusterName !== spec.clusterName && apiVersion === 'v1beta2') {
    yield rules.invalid(
      'spec.clusterName',
      spec.clusterName,
      'must be the same as spec.template.spec.clusterName',
    );
  }
  if (!bootstrap.configRef && bootstrap.dataSecretName === undefined) {
    yield rules.invalid(
      'spec.template.spec.bootstrap',
      bootstrap,
      'expected either dataSecretName or configRef',
    );
  }
  yield* rules.checkVersion('spec.template.spec.version', version);
  yield* rules.checkMetadata('spec.template.metadata', spec.template.metadata);
}

export const machineDeploymentWebhook: rules.Webhook<MachineDeployment> = {
  setDefaults(deployment, old, { apiVersion }) {
    const { metadata, spec } = deployment;
    const cluster = { [CLUSTER_NAME]: spec.clusterName };
    const selected = {
      ...(isEmptySelector(spec.selector) && { [DEPLOYMENT_NAME]: metadata.name }),
      ...cluster,
    };
    metadata.labels = { ...metadata.labels, ...cluster };
    spec.selector = { ...spec.selector, matchLabels: { ...spec.selector?.matchLabels, ...selected } };
    spec.template.metadata = {
      ...spec.template.metadata,
      labels: { ...spec.template.metadata?.labels, ...selected },
    };
    spec.replicas ??= rules.defaultReplicas(deployment, old?.spec.replicas);
    spec.template.spec.version &&= rules.withV(spec.template.spec.version);

    const strategy = ((spec.rollout ??= {}).strategy ??= {});
    strategy.type ??= 'RollingUpdate';
    if (strategy.type === 'RollingUpdate') {
      strategy.rollingUpdate = { maxSurge: 1, maxUnavailable: 0, ...strategy.rollingUpdate };
    }
    if (apiVersion === 'v1beta1') {
      spec.template.spec.minReadySeconds ??= 0;
      spec.revisionHistoryLimit ??= 1;
      spec.progressDeadlineSeconds ??= 600;
    }
  },

  *validate(deployment, old, simulation) {
    const { selector, template, rollout, remediation } = deployment.spec;
    yield* rules.checkLabelValue('metadata.name', deployment.metadata.name);
    yield* checkGroup(deployment, old, simulation);
    if (!matches(selector, template.metadata?.labels)) {
      const why = `must match spec.selector "${describeLabels(selector.matchLabels)}"`;
      yield rules.forbidden('spec.template.metadata.labels', why);
    }
    yield* checkStrategy('spec.rollout', rollout, simulation);
    yield* rules.checkIntOrPercent('spec.remediation.maxInFlight', remediation?.maxInFlight);
    yield* rules.checkTaints('spec.template.spec.taints', template.spec.taints, 'worker', simulation);
  },
};

export const machinePoolWebhook: rules.Webhook<MachineSet> = {
  setDefaults(pool, old) {
    pool.metadata.labels = { ...pool.metadata.labels, [CLUSTER_NAME]: pool.spec.clusterName };
    pool.spec.replicas ??= rules.defaultReplicas(pool, old?.spec.replicas);
  },

  *validate(pool, old, simulation) {
    yield* checkGroup(pool, old, simulation);
    if (pool.spec.template.spec.taints) {
      yield rules.forbidden('spec.template.spec.taints', 'taints are not supported for MachinePools');
    }
  },
};
