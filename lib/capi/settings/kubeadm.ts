/** A group's kubeadm configuration: its KubeadmConfigTemplate, or that part of its KubeadmControlPlane. */
import {
  apiVersionOf,
  findObject,
  isKind,
  KUBEADM_CONFIG_TEMPLATE,
  KUBEADM_CONTROL_PLANE,
} from '@/lib/capi/api';
import { BOOTSTRAP_PATH, bootstrapRefOf, isTopology } from '@/lib/capi/group';
import type { ClusterSnapshot } from '@/lib/capi/snapshot';
import type { KubeObject, StringMap } from '@/lib/kube/object';
import { listAt, stringAt, stringMapAt, valueAt, withValue, type Path } from '@/lib/base/path';
import { CLASS_ONLY, type Editor, type Scope } from './setting';
import { editableTemplate, TEMPLATE_SPEC, whyMissing } from './template';
import type { SettingObstacle } from './obstacle';

const IN_CONTROL_PLANE: Path = ['spec', 'kubeadmConfigSpec'];

function holderOf({ group, objects }: Scope): KubeObject | undefined {
  const holder = group.role === 'control-plane' ? group.object : findObject(objects, bootstrapRefOf(group));
  return holder && (isKind(holder, KUBEADM_CONTROL_PLANE) || isKind(holder, KUBEADM_CONFIG_TEMPLATE))
    ? holder
    : undefined;
}

export function kubeadmConfigOf(scope: Scope): unknown {
  return valueAt(holderOf(scope), scope.group.role === 'control-plane' ? IN_CONTROL_PLANE : TEMPLATE_SPEC);
}

export function kubeadmUnsupported(scope: Scope, snapshot: ClusterSnapshot): SettingObstacle | undefined {
  if (isTopology(scope.group)) return CLASS_ONLY;
  if (holderOf(scope)) return undefined;
  const ref = bootstrapRefOf(scope.group);
  return ref?.kind === KUBEADM_CONFIG_TEMPLATE.kind
    ? whyMissing(ref, snapshot)
    : { code: 'no-kubeadm-template' };
}

export function setKubeadm(editor: Editor, path: Path, value: unknown): void {
  if (editor.group.role === 'control-plane') {
    editor.set(editor.group.home.object, [...IN_CONTROL_PLANE, ...path], value);
    return;
  }
  // Written whole, so that emptying the configuration cannot take the template's required parents with it.
  const config = withValue(kubeadmConfigOf(editor) ?? {}, path, value);
  editor.set(
    editableTemplate(editor, BOOTSTRAP_PATH),
    TEMPLATE_SPEC,
    Object.keys(config).length > 0 ? config : EMPTY_CONFIG,
  );
}

/** v1beta2 refuses `{}`; this spells out the default instead. */
export const EMPTY_CONFIG = { format: 'cloud-config' };

export function setKubeadmList(editor: Editor, path: Path, items: unknown[]): void {
  setKubeadm(editor, path, items.length > 0 ? items : undefined);
}

const argumentsPath = (phase: string): Path => [phase, 'nodeRegistration', 'kubeletExtraArgs'];

function isNamed(name: string): (item: unknown) => boolean {
  return (item) => stringAt(item, ['name']) === name;
}

/** They are a map in v1beta1 and a list in v1beta2. */
export function kubeletArguments(scope: Scope): StringMap {
  const [config, path] = [kubeadmConfigOf(scope), argumentsPath('joinConfiguration')];
  const listed = listAt(config, path).map(
    (item) => [stringAt(item, ['name']) ?? '', stringAt(item, ['value']) ?? ''] as const,
  );
  return { ...stringMapAt(config, path), ...Object.fromEntries(listed) };
}

export function kubeletArgument(scope: Scope, name: string): string | undefined {
  return kubeletArguments(scope)[name];
}

/** A control plane's first machine has settings of its own. */
export function phasesOf({ group }: Scope): string[] {
  return group.role === 'control-plane' ? ['initConfiguration', 'joinConfiguration'] : ['joinConfiguration'];
}

export function setKubeletArgument(editor: Editor, name: string, value: string | undefined): void {
  const holder = holderOf(editor);
  for (const path of phasesOf(editor).map(argumentsPath)) {
    if (holder && apiVersionOf(holder) === 'v1beta1') setKubeadm(editor, [...path, name], value);
    else setListItem(editor, path, isNamed(name), value === undefined ? undefined : { name, value });
  }
}

/** Replaces the item that `matches` where it stands, appends it, or with `undefined` removes it. */
export function setListItem(
  editor: Editor,
  path: Path,
  matches: (item: unknown) => boolean,
  item: unknown,
): void {
  const list = listAt(kubeadmConfigOf(editor), path);
  const index = list.findIndex(matches);
  setKubeadmList(
    editor,
    path,
    list.toSpliced(index < 0 ? list.length : index, 1, ...(item === undefined ? [] : [item])),
  );
}
