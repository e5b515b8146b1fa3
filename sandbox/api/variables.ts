import type { ClusterClass, Topology } from '@/sandbox/api/cluster';
import { isObject, plain, valueAt } from '@/sandbox/kube/json';

function defaulted(given: unknown, schema: unknown): unknown {
  const value = given ?? plain(valueAt(schema, 'default'));
  if (Array.isArray(value)) return value.map((item) => defaulted(item, valueAt(schema, 'items')));
  const properties = valueAt(schema, 'properties');
  if (!isObject(value) || !isObject(properties)) return value;
  const filled = Object.entries(properties).map(
    ([key, property]) => [key, defaulted(value[key], property)] as const,
  );
  return plain({ ...value, ...Object.fromEntries(filled) });
}

/** Changes `topology`. The Cluster gains the variables that have a default, while overrides are only completed. */
export function defaultVariables(topology: Topology, clusterClass: ClusterClass | undefined): void {
  const entries = [topology.controlPlane, ...(topology.workers?.machineDeployments ?? [])];
  for (const { name, schema } of clusterClass?.spec.variables ?? []) {
    const isSet = topology.variables?.some((variable) => variable.name === name);
    if (!isSet && schema.openAPIV3Schema.default !== undefined)
      (topology.variables ??= []).push({ name, value: undefined });
    for (const variable of [
      ...(topology.variables ?? []),
      ...entries.flatMap((entry) => entry?.variables?.overrides ?? []),
    ])
      if (variable.name === name) variable.value = defaulted(variable.value, schema.openAPIV3Schema);
  }
}
