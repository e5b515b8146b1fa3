import type { KubeObject } from '@/lib/kube/object';
import { fieldsAt, stringAt, valueAt, type Path } from '@/lib/kube/path';
import { apiVersionOf, classRefOf } from './api';
import { bootstrapRefOf, infrastructureRefOf, isTopology, type Group } from './group';
import { homeSchema } from './settings/home';
import { PLAIN, rolloutAfter } from './settings/plain';
import type { Editor, Scope } from './settings/setting';
import { variables, version } from './settings/topology';
import { toReferrer } from './template-use';

function restartPath(object: KubeObject): Path {
  return apiVersionOf(object) === 'v1beta1' ? ['spec', 'rolloutAfter'] : ['spec', 'rollout', 'after'];
}

/** Once this time has passed, Cluster API replaces the machines from before it. */
export function restartTimeOf(scope: Scope): string | undefined {
  const { object } = scope.group;
  return rolloutAfter.read(scope) ?? (object && stringAt(object, restartPath(object)));
}

/**
 * A topology's entry has the field from Cluster API 1.13 on. Where it is not set, the topology's controller leaves
 * the generated object's alone. That is the safe place when the class's strategy cannot be copied into the entry's
 * `rollout`, which would drop it: in v1beta1, or while the class cannot be read.
 */
export function setRestartTime(editor: Editor, time: string): void {
  const { group, snapshot } = editor;
  const entryTakesIt =
    group.api === 'v1beta2' && group.home.classPart && homeSchema(group, ['rollout', 'after'], snapshot);
  if (!isTopology(group) || entryTakesIt || rolloutAfter.read(editor)) rolloutAfter.write(editor, time);
  else if (group.object) editor.set(group.object, restartPath(group.object), time);
}

/** The templates from which a ClusterClass makes a group's machines. A health check's template makes none. */
function classTemplates({ cluster, home }: Group): string[][] {
  const { healthCheck, machineHealthCheck, ...spec } = fieldsAt(home.classPart, []) ?? {};
  return toReferrer({ ...cluster, spec }).templates.map(({ kind, name }) => [kind, name]);
}

/** The values whose change makes Cluster API replace a group's machines. All others change in place. */
export function rollingFields(scope: Scope): unknown[] {
  const { group } = scope;
  const common = [version.read(scope), PLAIN.failureDomain.read(scope), restartTimeOf(scope)];
  if (isTopology(group)) {
    return [
      ...common,
      classRefOf(group.cluster),
      valueAt(group.cluster, [...group.home.base, 'class']),
      classTemplates(group),
      variables.read(scope),
    ];
  }
  return [
    ...common,
    // Another API version of the same template rolls nothing.
    ...[infrastructureRefOf(group), bootstrapRefOf(group)].map((ref) => [ref?.group, ref?.kind, ref?.name]),
    valueAt(group.object, ['spec', 'template', 'spec', 'bootstrap', 'dataSecretName']),
    valueAt(group.object, ['spec', 'kubeadmConfigSpec']),
  ];
}
