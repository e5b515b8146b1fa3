import { findObject, referenceAt } from '@/lib/capi/api';
import { copyTemplate } from '@/lib/capi/copy';
import { infrastructurePath, infrastructureRefOf, isTopology } from '@/lib/capi/group';
import type { ClusterSnapshot } from '@/lib/capi/snapshot';
import type { KubeObject, ObjectRef } from '@/lib/kube/object';
import { fieldsAt, stringAt, type Fields, type Path } from '@/lib/kube/path';
import type { Editor, Scope, Setting } from './setting';

export const TEMPLATE_SPEC: Path = ['spec', 'template', 'spec'];

export function templateOf({ group, objects }: Scope): KubeObject | undefined {
  return findObject(objects, infrastructureRefOf(group));
}

export function whyMissing({ kind, name }: ObjectRef, snapshot: ClusterSnapshot): string {
  return snapshot.unreadable[kind] ?? `The ${kind} ${name} does not exist.`;
}

/**
 * The template at `referencePath`, safe to edit. Editing one in place is refused or reaches no node, so unless
 * this change created it, it is copied and the group is pointed at the copy.
 */
export function editableTemplate(editor: Editor, referencePath: Path): KubeObject {
  const { home, cluster } = editor.group;
  const current = findObject(editor.objects, referenceAt(home.object, referencePath));
  if (!current) throw new Error('A setting was written although its template is missing.');
  if (editor.draft.isNew(current)) return current;

  const copy = copyTemplate(current, home.object.metadata.name, { cluster, changeId: editor.changeId });
  editor.draft.create(copy);
  editor.set(home.object, [...referencePath, 'name'], copy.metadata.name);
  if (stringAt(home.object, [...referencePath, 'apiVersion'])) {
    editor.set(home.object, [...referencePath, 'apiVersion'], copy.apiVersion);
  }
  return copy;
}

export const template: Setting<Fields> = {
  read: (scope) => fieldsAt(templateOf(scope), TEMPLATE_SPEC) ?? {},
  unsupported(scope, snapshot) {
    const ref = infrastructureRefOf(scope.group);
    if (isTopology(scope.group)) return 'The ClusterClass makes the machine template from its variables.';
    if (!ref?.kind.endsWith('Template')) return `A ${scope.group.kind} has no machine template.`;
    if (!templateOf(scope)) return whyMissing(ref, snapshot);
    return snapshot.schemas[ref.kind] ? undefined : `The API server publishes no schema for ${ref.kind}.`;
  },
  write: (editor, spec) =>
    editor.set(editableTemplate(editor, infrastructurePath(editor.group)), TEMPLATE_SPEC, spec),
};
