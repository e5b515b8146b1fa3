/** What may change a machine where it stands, although its template has changed. */
import { listAt, stringAt } from '@/lib/base/path';
import type { GroupKind, KubeObject } from '@/lib/kube/object';
import { isKind } from './api';
import type { Scope } from './settings/setting';

export const EXTENSION_CONFIG: GroupKind = { group: 'runtime.cluster.x-k8s.io', kind: 'ExtensionConfig' };

const HOOKS = { 'control-plane': 'CanUpdateMachine', worker: 'CanUpdateMachineSet', pool: undefined };

/** The runtime extensions that Cluster API asks first, and a control plane such as k0s's that updates itself. */
export function inPlaceUpdatersOf({ group, objects }: Scope): KubeObject[] {
  const hook = HOOKS[group.role];
  const extensions = objects.filter(
    (object) =>
      isKind(object, EXTENSION_CONFIG) &&
      listAt(object, ['status', 'handlers']).some(
        (each) => hook && stringAt(each, ['requestHook', 'hook']) === hook,
      ),
  );
  const itself =
    group.object && stringAt(group.object, ['spec', 'updateStrategy']) === 'InPlace' ? [group.object] : [];
  return [...extensions, ...itself];
}
