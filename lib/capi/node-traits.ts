/** What a group's nodes get from the group: labels, taints and a size. */
import { dequal as equal } from 'dequal';
import type { KubeObject, StringMap } from '@/lib/kube/object';
import { listAt, stringAt, valueAt, withValue } from '@/lib/kube/path';
import { parseTaint, taintSchema, type Taint } from '@/lib/kube/taints';
import { isTopology } from './group';
import { SETTINGS } from './settings';
import { readMetadata } from './settings/home';
import { kubeletArgument } from './settings/kubeadm';
import { MACHINE_LABELS, propagates, ROLE_PREFIX } from './settings/node-metadata';
import type { Scope } from './settings/setting';
import { templateOf } from './settings/template';
import { clusterClassOf } from './settings/topology';

export interface Traits {
  labels: StringMap;
  taints: Taint[];
}

/** What Cluster API keeps on the nodes in place. */
export function keptTraits(scope: Scope): Traits {
  const labels = Object.entries(readMetadata(scope.group, MACHINE_LABELS)).filter(
    ([key]) => key.startsWith(ROLE_PREFIX) || propagates('labels', key),
  );
  const taints = SETTINGS.taints.read(scope).filter(({ propagation }) => propagation === 'Always');
  return { labels: Object.fromEntries(labels), taints };
}

/** What a node has once it has joined. */
export function joinTraits(scope: Scope): Traits {
  const registered = (kubeletArgument(scope, 'register-with-taints') ?? '')
    .split(',')
    .flatMap((text) => taintSchema.safeParse(parseTaint(text)).data ?? []);
  return {
    labels: { ...SETTINGS.nodeLabels.read(scope), ...keptTraits(scope).labels },
    taints: [...SETTINGS.taints.read(scope), ...SETTINGS.joinTaints.read(scope), ...registered],
  };
}

/**
 * The machine template that new machines come from, or `undefined` when that cannot be told. A topology's is yet
 * to be generated: it is known where each changed variable is copied into it as it is.
 */
export function nextTemplate(before: Scope | undefined, after: Scope): KubeObject | undefined {
  const current = templateOf(after);
  if (!before || !current || !isTopology(after.group)) return current;
  const classOf = ({ group }: Scope): unknown => stringAt(group.home.classPart, ['class']);
  if (classOf(before) !== classOf(after) || !equal(clusterClassOf(before), clusterClassOf(after)))
    return undefined;

  const operations = listAt(clusterClassOf(after), ['spec', 'patches'])
    .filter((patch) => !valueAt(patch, ['enabledIf']))
    .flatMap((patch) => listAt(patch, ['definitions']))
    .filter((definition) => stringAt(definition, ['selector', 'kind']) === current.kind)
    .flatMap((definition) => listAt(definition, ['jsonPatches']));
  const [old, next] = [SETTINGS.variables.read(before), SETTINGS.variables.read(after)];
  let template = current;
  for (const name of Object.keys({ ...old, ...next }).filter((key) => !equal(old[key], next[key]))) {
    const path = operations
      .filter((operation) => stringAt(operation, ['valueFrom', 'variable']) === name)
      .map((operation) => (stringAt(operation, ['path']) ?? '').split('/').slice(1))
      .find((candidate) => equal(valueAt(current, candidate), old[name]));
    if (!path) return undefined;
    template = withValue(template, path, next[name]);
  }
  return template;
}
