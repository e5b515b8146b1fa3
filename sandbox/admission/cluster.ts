import semver from 'semver';
import { z } from 'zod';
import { checkHealthSettings } from '@/sandbox/admission/health-check';
import { checkStrategy } from '@/sandbox/admission/machine-deployment';
import * as rules from '@/sandbox/admission/rules';
import * as api from '@/sandbox/api/cluster';
import { AUTOSCALER_MAX, AUTOSCALER_MIN } from '@/sandbox/api/names';
import type { KubeadmControlPlane } from '@/sandbox/api/types';
import type { Simulation } from '@/sandbox/api/simulation';
import { defaultVariables } from '@/sandbox/api/variables';

const TOPOLOGY = 'spec.topology';

function* checkValues(
  field: string,
  values: api.Variable[] | undefined,
  { spec }: api.ClusterClass,
): rules.FieldErrors {
  for (const { name, value } of values ?? []) {
    const schema = spec.variables?.find((variable) => variable.name === name)?.schema.openAPIV3Schema;
    if (!schema) yield rules.invalid(`${field}[${name}]`, value, 'variable is not defined');
    for (const { path, message } of z.fromJSONSchema(schema ?? {}).safeParse(value).error?.issues ?? []) {
      yield rules.invalid([`${field}[${name}].value`, ...path].join('.'), value, message);
    }
  }
}

function* checkEntry(
  field: string,
  entry: api.TopologyEntry,
  fromClass: api.GroupSettings,
  clusterClass: api.ClusterClass,
): rules.FieldErrors {
  yield* rules.checkMetadata(`${field}.metadata`, entry.metadata);
  yield* checkValues(`${field}.variables.overrides`, entry.variables?.overrides, clusterClass);
  yield* checkHealthSettings(`${field}.healthCheck`, entry.healthCheck);
  if (entry.healthCheck?.enabled && ![entry, fromClass].some(api.definesHealthCheck)) {
    const why =
      'cannot be set to true as healthCheck definition is not available in the Cluster topology or the ClusterClass';
    yield rules.forbidden(`${field}.healthCheck.enabled`, why);
  }
}

function* checkWorkers(
  entry: api.WorkerEntry,
  clusterClass: api.ClusterClass,
  simulation: Simulation,
): rules.FieldErrors {
  const field = `${TOPOLOGY}.workers.machineDeployments[${entry.name}]`;
  const fromClass = api.workerClassOf(clusterClass, entry);
  if (!fromClass) {
    yield rules.invalid(
      `${field}.class`,
      entry.class,
      `does not exist in ClusterClass ${clusterClass.metadata.name}`,
    );
    return;
  }
  yield* rules.checkLabelValue(`${field}.name`, entry.name);
  yield* checkEntry(field, entry, fromClass, clusterClass);
  yield* checkStrategy(`${field}.rollout`, entry.rollout, simulation);
  yield* rules.checkTaints(`${field}.taints`, entry.taints, 'worker', simulation);
  const annotations = { ...fromClass.metadata?.annotations, ...entry.metadata?.annotations };
  if (entry.replicas !== undefined && (AUTOSCALER_MIN in annotations || AUTOSCALER_MAX in annotations)) {
    yield rules.invalid(
      `${field}.replicas`,
      entry.replicas,
      'cannot be set if the group has autoscaler annotations',
    );
  }
}

function* checkUpgrade(
  version: string,
  old: api.Cluster | undefined,
  { store }: Simulation,
): rules.FieldErrors {
  const [from, to] = [semver.parse(old?.spec?.topology?.version), semver.parse(version)];
  if (!old || !from || !to || semver.eq(from, to)) return;
  const running =
    store.resolve<KubeadmControlPlane>(old, old.spec?.controlPlaneRef)?.status?.version ?? from.raw;
  const why =
    (semver.lt(to, from) && `version cannot be decreased from "${from.version}" to "${to.version}"`) ||
    (to.minor > from.minor + 1 && `version cannot be increased from "${from.version}" to "${to.version}"`) ||
    (running !== from.raw && 'version cannot be changed while the control plane is still upgrading');
  if (why) yield rules.invalid(`${TOPOLOGY}.version`, version, why);
}

export const clusterWebhook: rules.Webhook<api.Cluster> = {
  setDefaults(cluster, _old, { store }) {
    const topology = cluster.spec?.topology;
    if (!topology) return;
    topology.version = rules.withV(topology.version);
    defaultVariables(topology, api.classOf(store, cluster));
  },

  *validate(cluster, old, simulation) {
    const topology = cluster.spec?.topology;
    if (old && !old.spec?.topology !== !topology) {
      yield rules.forbidden(TOPOLOGY, 'cannot be set on, or removed from, an existing Cluster');
    }
    if (!topology) return;
    yield* rules.checkVersion(`${TOPOLOGY}.version`, topology.version);
    yield* checkUpgrade(topology.version, old, simulation);

    // As upstream, a Cluster may come before its class.
    const clusterClass = api.classOf(simulation.store, cluster);
    if (!clusterClass) return;
    yield* checkValues(`${TOPOLOGY}.variables`, topology.variables, clusterClass);
    for (const { name, required } of clusterClass.spec.variables ?? []) {
      if (required && !topology.variables?.some((variable) => variable.name === name)) {
        yield rules.invalid(`${TOPOLOGY}.variables`, name, 'required variable must be set');
      }
    }
    const { controlPlane = {}, workers } = topology;
    yield* checkEntry(`${TOPOLOGY}.controlPlane`, controlPlane, clusterClass.spec.controlPlane, clusterClass);
    yield* rules.checkTaints(
      `${TOPOLOGY}.controlPlane.taints`,
      controlPlane.taints,
      'control plane',
      simulation,
    );
    for (const entry of workers?.machineDeployments ?? [])
      yield* checkWorkers(entry, clusterClass, simulation);
  },
};
