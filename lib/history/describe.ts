/** The difference between two blueprints, in the words of the form. Values come from the templates, while they exist. */
import { findObject } from '@/lib/capi/api';
import { restoreTemplates, templatesOf, type Blueprint } from '@/lib/capi/blueprint';
import type { Group } from '@/lib/capi/group';
import { readSettings } from '@/lib/capi/settings';
import { SETTING_NAMES, type GroupSettings } from '@/lib/capi/settings/values';
import type { ClusterSnapshot } from '@/lib/capi/snapshot';
import { describeSetting } from '@/lib/changes/group/describe';
import type { FieldChange } from '@/lib/changes/plan';
import { draftEditor } from '@/lib/changes/rollout/action';
import type { ObjectRef } from '@/lib/kube/object';

export function missingTemplates(blueprint: Blueprint, { ref, objects }: ClusterSnapshot): ObjectRef[] {
  return templatesOf(blueprint, ref.namespace).filter((template) => !findObject(objects, template));
}

function referenceChanges(group: Group, from: Blueprint, to: Blueprint): FieldChange[] {
  const inline = group.role === 'control-plane';
  const references: [string, (blueprint: Blueprint) => string | undefined][] = [
    ['Machine template', ({ infrastructure }) => infrastructure?.name],
    inline
      ? [
          'kubeadm configuration',
          ({ bootstrap }) => (bootstrap ? `as kept in ${bootstrap.name}` : 'the current one'),
        ]
      : ['Bootstrap template', ({ bootstrap }) => bootstrap?.name],
    ['Bootstrap Secret', ({ dataSecretName }) => dataSecretName],
    ['Class', (blueprint) => blueprint.class],
  ];
  return references
    .map(([label, read]) => ({ label, before: read(from) ?? 'not set', after: read(to) ?? 'not set' }))
    .filter(({ before, after }) => before !== after);
}

export function describeBlueprints(
  group: Group,
  snapshot: ClusterSnapshot,
  from: Blueprint,
  to: Blueprint,
): FieldChange[] {
  const readable = [from, to].every((blueprint) => missingTemplates(blueprint, snapshot).length === 0);
  const settingsUnder = (blueprint: Blueprint): GroupSettings => {
    const { version, failureDomain, variables, withheld = [] } = blueprint;
    const editor = draftEditor(snapshot, group);
    if (readable) restoreTemplates(editor, blueprint);
    const unknown = Object.fromEntries(withheld.map((name) => [name, '(not recorded)']));
    return { ...readSettings(editor), version, failureDomain, variables: { ...variables, ...unknown } };
  };
  const [before, after] = [settingsUnder(from), settingsUnder(to)];
  return [
    ...SETTING_NAMES.flatMap((name) => describeSetting(name, before, after, to.infrastructure)),
    ...referenceChanges(group, from, to),
  ];
}
