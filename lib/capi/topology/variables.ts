/** What a ClusterClass's patches can read: the Cluster's variables with their defaults, and the built-in ones. */
import { mapValues, omit, pick, pickBy } from 'es-toolkit';
import { fieldsAt, isFields, listAt, stringAt, valueAt, type Fields } from '@/lib/base/path';
import { LAST_APPLIED } from '@/lib/kube/kubectl-apply';
import type { KubeObject, StringMap } from '@/lib/kube/object';
import { withDefaults } from '@/lib/kube/schema';
import { classRefOf, CORE_GROUP, LABEL } from '@/lib/capi/api';
import { bootstrapRefOf, infrastructureRefOf, type Group } from '@/lib/capi/group';
import { GROUP_ANNOTATIONS, homeValue, readMetadata } from '@/lib/capi/settings/home';
import { CLUSTER_VARIABLES, OVERRIDES, valuesAt, variablesOf } from '@/lib/capi/settings/topology';

const CONVERSION_DATA = `${CORE_GROUP}/conversion-data`;

/** Cluster API leaves out what is empty. */
function present(fields: Fields): Fields | undefined {
  const kept = pickBy(fields, (value) =>
    isFields(value) ? Object.keys(value).length > 0 : value !== undefined,
  );
  return Object.keys(kept).length > 0 ? kept : undefined;
}

function metadataOf(labels: StringMap = {}, annotations: StringMap = {}): Fields | undefined {
  return present({ labels, annotations: omit(annotations, [LAST_APPLIED, CONVERSION_DATA]) });
}

const versionOf = (cluster: KubeObject): string | undefined =>
  stringAt(cluster, ['spec', 'topology', 'version']);

function clusterBuiltins(cluster: KubeObject): Fields {
  const { name, namespace, uid, labels, annotations } = cluster.metadata;
  const classRef = classRefOf(cluster);
  const network = fieldsAt(cluster, ['spec', 'clusterNetwork']);
  return {
    name,
    namespace,
    uid,
    metadata: metadataOf(labels, annotations),
    topology: {
      version: versionOf(cluster),
      class: classRef?.name,
      classNamespace: classRef?.namespace,
      classRef: { name: classRef?.name, namespace: classRef?.namespace },
    },
    network: present({
      serviceDomain: network?.serviceDomain,
      services: valueAt(network, ['services', 'cidrBlocks']),
      pods: valueAt(network, ['pods', 'cidrBlocks']),
    }),
  };
}

/** A generated name is random, so this stands in for one that is yet to be made. */
export function generatedName({ object, cluster, name }: Group): string {
  return object?.metadata.name ?? `${cluster.metadata.name}-${name}`;
}

export function generatedLabels(group: Group): StringMap {
  const entryLabel = group.role === 'pool' ? LABEL.topologyPool : LABEL.topologyDeployment;
  return {
    ...readMetadata(group, { of: 'group', map: 'labels' }),
    [LABEL.cluster]: group.cluster.metadata.name,
    [LABEL.topologyOwned]: '',
    ...(group.role !== 'control-plane' && { [entryLabel]: group.name }),
  };
}

/** The version is the topology's, which is where an upgrade takes every group in the end. */
function groupBuiltins(group: Group): Fields {
  const name = generatedName(group);
  const infrastructureRef = { name: infrastructureRefOf(group)?.name ?? name };
  const common = {
    name,
    version: versionOf(group.cluster),
    replicas: homeValue(group, ['replicas']),
    metadata: metadataOf(generatedLabels(group), readMetadata(group, GROUP_ANNOTATIONS)),
  };
  if (group.role === 'control-plane')
    return { controlPlane: { ...common, machineTemplate: { infrastructureRef } } };
  return {
    [group.role === 'pool' ? 'machinePool' : 'machineDeployment']: {
      ...common,
      class: homeValue(group, ['class']),
      topologyName: group.name,
      infrastructureRef,
      bootstrap: { configRef: { name: bootstrapRefOf(group)?.name ?? name } },
    },
  };
}

export interface PatchVariables {
  /** An inline patch reads only the variables that the class itself defines. */
  inline: Fields;
  all: Fields;
}

/** Without a group, those for the provider's cluster object. An override replaces the Cluster's value whole. */
export function patchVariables(
  cluster: KubeObject,
  clusterClass: KubeObject | undefined,
  group?: Group,
): PatchVariables {
  const schemas = new Map(variablesOf(clusterClass).map(({ name, schema }) => [name, schema]));
  const given = {
    ...Object.fromEntries([...schemas.keys()].map((name) => [name, undefined])),
    ...valuesAt(cluster, CLUSTER_VARIABLES),
    ...(group && valuesAt(cluster, [...group.home.base, ...OVERRIDES])),
  };
  const values = pickBy(
    mapValues(given, (value, name) => withDefaults(value, schemas.get(String(name)))),
    (value) => value !== undefined,
  );
  const inlineNames = listAt(clusterClass, ['spec', 'variables']).map(
    (each) => stringAt(each, ['name']) ?? '',
  );
  const builtin = { cluster: clusterBuiltins(cluster), ...(group && groupBuiltins(group)) };
  return { inline: { ...pick(values, inlineNames), builtin }, all: { ...values, builtin } };
}
