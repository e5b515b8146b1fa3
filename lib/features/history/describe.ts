/** The difference between two blueprints, in the words of the form. Values come from the templates, while they exist. */
import { findObject } from '@/lib/capi/api';
import { restoreTemplates, templatesOf, type Blueprint } from '@/lib/capi/blueprint';
import type { Group } from '@/lib/capi/group';
import { readSettings } from '@/lib/capi/settings';
import { SETTING_NAMES, type GroupSettings } from '@/lib/capi/settings/values';
import type { ClusterSnapshot } from '@/lib/capi/snapshot';
import { describeSetting } from '@/lib/features/groups/describe';
import type { FieldChange } from '@/lib/plan/proposal';
import { draftEditor } from '@/lib/features/rollouts/action';
import type { ObjectRef } from '@/lib/kube/object';

export function missingTemplates(blueprint: Blueprint, { ref, objects }: ClusterSnapshot): ObjectRef[] {
  return templatesOf(blueprint, ref.namespace).filter((template) => !findObject(objects, template));
}

type Reference = [
  label: string,
  read: (blueprint: Blueprint) => string | undefined,
  show?: (name?: string) => string,
];

const showName = (name = 'not set'): string => name;
const showConfigCopy = (name?: string): string => (name ? `as kept in ${name}` : 'the current one');

export function referenceChanges(role: Group['role'], from: Blueprint, to: Blueprint): FieldChange[] {
  const references: Reference[] = [
    ['Machine template', ({ infrastructure }) => infrastructure?.name],
    role === 'control-plane'
      ? ['kubeadm configuration', ({ bootstrap }) => bootstrap?.name, showConfigCopy]
      : ['Bootstrap template', ({ bootstrap }) => bootstrap?.name],
    ['Bootstrap Secret', ({ dataSecretName }) => dataSecretName],
    ['Class', (blueprint) => blueprint.class],
  ];
  return references
    .filter(([, read]) => read(from) !== read(to))
    .map(([label, read, show = showName]) => ({ label, before: show(read(from)), after: show(read(to)) }));
}

/** Names a revision and its Kubernetes version, for a finding about that version. */
export function versionContext(revision: number, version: string | null): string[] {
  return [`Revision ${revision}`, ...(version ? [version] : [])];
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
    ...referenceChanges(group.role, from, to),
  ];
}
