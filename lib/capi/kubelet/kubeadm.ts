/** A kubeadm group's kubelet settings: patches to its configuration file, and flags, which beat the file. */
import { dequal as equal } from 'dequal';
import { mergePatch, withMergePatch } from '@/lib/kube/patch';
import { filePath, fileContent, storedContent } from '@/lib/capi/settings/boot-file';
import {
  kubeadmConfigOf,
  kubeadmUnsupported,
  kubeletArguments,
  phasesOf,
  setKubeadm,
  setKubeletArgument,
  setListItem,
} from '@/lib/capi/settings/kubeadm';
import type { Editor, Scope, Setting } from '@/lib/capi/settings/setting';
import type { StringMap } from '@/lib/kube/object';
import { isFields, listAt, stringAt, withValue, type Fields } from '@/lib/base/path';
import { formatYaml, parseYamlFile } from '@/lib/base/yaml';
import { changedEntries } from '@/lib/base/collections';
import { KUBELET_FIELDS } from './fields';
import { KUBELET_FLAGS, parseFlagValue, separatorOf } from './flags';
import { TEXT } from './schema';

/** The flag of each setting that has a field in the form. */
const FLAGS = new Map(
  [...KUBELET_FLAGS].flatMap(([flag, { setting = [] }]) =>
    KUBELET_FIELDS.some(({ path }) => path[0] === setting[0]) ? [[String(setting[0]), flag] as const] : [],
  ),
);

export const SETTING_FLAGS = [...FLAGS.values()];

const OWN_DIRECTORY = '/etc/nodedeck/kubeadm-patches';
/** kubeadm applies patches in the order of their names, and this one is to come last. */
export const OWN_PATCH = 'kubeletconfigurationzz-nodedeck+merge.yaml';
const PATCH_NAME = /^kubeletconfiguration[^.+/]*(\+(strategic|merge))?\.(yaml|json)$/;

function parseFlag(flag: string, text: string): unknown {
  return parseFlagValue(KUBELET_FLAGS.get(flag)?.type ?? TEXT, text, separatorOf(flag));
}

function formatFlag(flag: string, value: unknown): string | undefined {
  if (isFields(value))
    return Object.entries(value)
      .map(([key, amount]) => `${key}${separatorOf(flag)}${String(amount)}`)
      .join(',');
  return value === undefined ? undefined : String(value);
}

function directoryOf(scope: Scope, phase = 'joinConfiguration'): string | undefined {
  return stringAt(kubeadmConfigOf(scope), [phase, 'patches', 'directory'])?.replace(/\/+$/, '');
}

function patched(scope: Scope, counts: (name: string) => boolean): Fields {
  const prefix = `${directoryOf(scope)}/`;
  return listAt(kubeadmConfigOf(scope), ['files'])
    .filter((file) => filePath(file).startsWith(prefix))
    .map((file) => ({
      name: filePath(file).slice(prefix.length),
      parsed: parseYamlFile(fileContent(file) ?? ''),
    }))
    .filter(({ name }) => PATCH_NAME.test(name) && counts(name))
    .sort((a, b) => (a.name < b.name ? -1 : 1))
    .flatMap(({ parsed }) => ('documents' in parsed ? parsed.documents : []))
    .reduce<Fields>((config, { value }) => {
      const { apiVersion, kind, ...patch } = isFields(value) ? value : {};
      return withMergePatch(config, patch);
    }, {});
}

function read(scope: Scope): Fields {
  const flags = kubeletArguments(scope);
  const given = [...FLAGS].flatMap(([key, flag]): [string, unknown][] =>
    flags[flag] === undefined ? [] : [[key, parseFlag(flag, flags[flag])]],
  );
  return { ...patched(scope, () => true), ...Object.fromEntries(given) };
}

/** kubeadm reads one directory of patches, and fails when that is missing. */
function writePatch(editor: Editor, patch: Fields): void {
  const content = Object.keys(patch).length > 0 && formatYaml(patch);
  for (const phase of phasesOf(editor)) {
    const directory = directoryOf(editor, phase) ?? directoryOf(editor) ?? OWN_DIRECTORY;
    const path = `${directory}/${OWN_PATCH}`;
    const file = content
      ? { path, owner: 'root:root', permissions: '0644', ...storedContent(content) }
      : undefined;
    setListItem(editor, ['files'], (item) => filePath(item) === path, file);
    const inUse = listAt(kubeadmConfigOf(editor), ['files']).some((item) =>
      filePath(item).startsWith(`${directory}/`),
    );
    if (content ? !directoryOf(editor, phase) : directory === OWN_DIRECTORY && !inUse)
      setKubeadm(editor, [phase, 'patches', 'directory'], content ? directory : undefined);
  }
}

export const kubelet: Setting<Fields> = {
  read,
  unsupported: kubeadmUnsupported,
  write(editor, wanted) {
    const [current, flags, inFiles] = [read(editor), kubeletArguments(editor), patched(editor, () => true)];
    let next = inFiles;
    for (const [key, , value] of changedEntries(current, wanted)) {
      const flag = FLAGS.get(key);
      const isFlag = flag !== undefined && flag in flags;
      if (isFlag) setKubeletArgument(editor, flag, formatFlag(flag, value));
      if (!isFlag || value === undefined) next = withValue(next, [key], value);
    }
    if (!equal(next, inFiles))
      writePatch(
        editor,
        mergePatch(
          patched(editor, (name) => name !== OWN_PATCH),
          next,
        ),
      );
  },
};

export const kubeletFlags: Setting<StringMap> = {
  read: (scope) =>
    Object.fromEntries(
      Object.entries(kubeletArguments(scope)).filter(([flag]) => !SETTING_FLAGS.includes(flag)),
    ),
  unsupported: kubeadmUnsupported,
  write(editor, wanted) {
    for (const [flag, , value] of changedEntries(kubeletFlags.read(editor), wanted))
      setKubeletArgument(editor, flag, value);
  },
};
