import { stringAt, valueAt, type Path } from '@/lib/base/path';
import type { Schema } from '@/lib/kube/schema';
import { apiVersionOf, KUBEADM_CONTROL_PLANE } from './api';
import { contractField, RESTART_TIME } from './control-plane/contract';
import { bootstrapRefOf, infrastructureRefOf, isTopology, type Group } from './group';
import { homeSchema } from './settings/home';
import { SETTINGS } from './settings';
import { rolloutAfter } from './settings/plain';
import type { Editor, Scope } from './settings/setting';
import { version } from './settings/topology';

/** `undefined` for a control plane that offers no restart. */
export function restartPath({ role, kind, object }: Group, schema?: Schema): Path | undefined {
  if (!object) return undefined;
  if (role !== 'control-plane' || kind === KUBEADM_CONTROL_PLANE.kind)
    return apiVersionOf(object) === 'v1beta1' ? ['spec', 'rolloutAfter'] : ['spec', 'rollout', 'after'];
  const field = contractField(RESTART_TIME, object, schema);
  return field && ['spec', ...field.path];
}

/** Once this time has passed, Cluster API replaces the machines from before it. */
export function restartTimeOf(scope: Scope): string | undefined {
  const path = restartPath(scope.group);
  return rolloutAfter.read(scope) ?? (path && stringAt(scope.group.object, path));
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
  const path = restartPath(group, snapshot.schemas[group.kind]);
  if (!isTopology(group) || entryTakesIt || rolloutAfter.read(editor)) rolloutAfter.write(editor, time);
  else if (group.object && path) editor.set(group.object, path, time);
}

/** The values whose change makes Cluster API replace a group's machines. All others change in place. */
export function rollingFields(scope: Scope): unknown[] {
  const { group } = scope;
  const common = [version.read(scope), SETTINGS.failureDomain.read(scope), restartTimeOf(scope)];
  return [
    ...common,
    // Another API version of the same template rolls nothing.
    ...[infrastructureRefOf(group), bootstrapRefOf(group)].map((ref) => [ref?.group, ref?.kind, ref?.name]),
    valueAt(group.object, ['spec', 'template', 'spec', 'bootstrap', 'dataSecretName']),
    valueAt(group.object, ['spec', 'kubeadmConfigSpec']),
  ];
}
