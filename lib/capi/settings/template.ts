import { findObject, referenceAt } from '@/lib/capi/api';
import { copyTemplate } from '@/lib/capi/copy';
import { infrastructurePath, infrastructureRefOf, isTopology } from '@/lib/capi/group';
import type { ClusterSnapshot } from '@/lib/capi/snapshot';
import type { KubeObject, ObjectRef } from '@/lib/kube/object';
import { fieldsAt, stringAt, type Fields, type Path } from '@/lib/base/path';
import type { Editor, Scope, Setting } from './setting';
import type { MissingObject } from './obstacle';

export const TEMPLATE_SPEC: Path = ['spec', 'template', 'spec'];

export function templateOf({ group, objects }: Scope): KubeObject | undefined {
  return findObject(objects, infrastructureRefOf(group));
}

/** Why an object is not in the snapshot: its kind could not be read, or it does not exist. */
export function whyMissing(
  { kind, name }: Pick<ObjectRef, 'kind' | 'name'>,
  snapshot: ClusterSnapshot,
): MissingObject {
  const message = snapshot.unreadable[kind];
  return message ? { code: 'unreadable', message } : { code: 'missing', kind, name };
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
    if (isTopology(scope.group)) return { code: 'class-makes-template' };
    if (!ref?.kind.endsWith('Template')) return { code: 'no-machine-template', kind: scope.group.kind };
    if (!templateOf(scope)) return whyMissing(ref, snapshot);
    return snapshot.schemas[ref.kind] ? undefined : { code: 'no-schema', kind: ref.kind };
  },
  write: (editor, spec) =>
    editor.set(editableTemplate(editor, infrastructurePath(editor.group)), TEMPLATE_SPEC, spec),
};
