import jsonPatch, { type Operation } from 'fast-json-patch';
import { parse } from 'yaml';
import type {
  Cluster,
  ClusterClass,
  PatchDefinition,
  TopologyEntry,
  WorkerEntry,
} from '@/sandbox/api/cluster';
import { renderTemplate } from '@/sandbox/capi/topology/go-template';
import { isObject, plain, type JsonObject } from '@/sandbox/kube/json';
import type { KubeObject } from '@/sandbox/kube/object';

/** The part of a cluster that a template is for, which decides the patches and variables that it gets. */
export type PatchTarget =
  | { kind: 'infrastructureCluster'; entry?: undefined }
  | { kind: 'controlPlane'; entry: TopologyEntry }
  | { kind: 'machineDeployment'; entry: WorkerEntry };

function selects({ selector }: PatchDefinition, template: KubeObject, target: PatchTarget): boolean {
  if (selector.kind !== template.kind || selector.apiVersion !== template.apiVersion) return false;
  if (target.kind !== 'machineDeployment') return selector.matchResources[target.kind] === true;
  const name = target.entry.class;
  return !!selector.matchResources.machineDeploymentClass?.names?.some(
    (pattern) =>
      pattern === name ||
      (pattern.startsWith('*') && name.endsWith(pattern.slice(1))) ||
      (pattern.endsWith('*') && name.startsWith(pattern.slice(0, -1))),
  );
}

function variablesFor({ metadata, spec }: Cluster, target: PatchTarget): JsonObject {
  const { version, classRef, variables = [] } = spec?.topology ?? {};
  const given = [...variables, ...(target.entry?.variables?.overrides ?? [])];
  const names = target.kind === 'machineDeployment' && {
    class: target.entry.class,
    topologyName: target.entry.name,
  };
  return {
    ...Object.fromEntries(given.map(({ name, value }) => [name, value])),
    builtin: {
      cluster: { name: metadata.name, namespace: metadata.namespace, topology: { version, classRef } },
      ...(target.entry && { [target.kind]: { version, replicas: target.entry.replicas, ...names } }),
    },
  };
}

const evaluate = (template: string, variables: JsonObject): unknown =>
  parse(renderTemplate(template, variables), { version: '1.1' });

function valueOf(
  { value, valueFrom }: PatchDefinition['jsonPatches'][number],
  variables: JsonObject,
): unknown {
  if (valueFrom?.template) return evaluate(valueFrom.template, variables);
  if (!valueFrom?.variable) return value;
  const found = (valueFrom.variable.match(/[^.[\]]+/g) ?? []).reduce<unknown>(
    (parent, key) =>
      Array.isArray(parent) ? parent[Number(key)] : isObject(parent) ? parent[key] : undefined,
    variables,
  );
  if (found === undefined) throw new Error(`variable "${valueFrom.variable}" does not exist`);
  return found;
}

/** `template` is as the API server serves it, since the paths of patches are. External patches are passed over. */
export function applyPatches(
  template: KubeObject,
  { spec }: ClusterClass,
  cluster: Cluster,
  target: PatchTarget,
): KubeObject {
  const variables = variablesFor(cluster, target);
  const operations = (spec.patches ?? []).flatMap(({ enabledIf, definitions = [] }) => {
    const selected = definitions.filter((definition) => selects(definition, template, target));
    const isOff = selected.length > 0 && enabledIf && evaluate(enabledIf, variables) !== true;
    return isOff ? [] : selected.flatMap(({ jsonPatches }) => jsonPatches);
  });
  const filled = operations.map((each) => ({
    op: each.op,
    path: each.path,
    value: valueOf(each, variables),
  }));
  return jsonPatch.applyPatch(template, plain(filled) as Operation[], true).newDocument;
}
