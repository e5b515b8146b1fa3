/** A kubeadm group's kubelet settings: patches to its configuration file, and flags, which beat the file. */
import { dequal as equal } from 'dequal';
import { mergePatch, withMergePatch } from '@/lib/kube/patch';
import { filePath, fileContent } from '@/lib/capi/settings/boot-file';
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
import { isFields, listAt, stringAt, withValue, type Fields } from '@/lib/kube/path';
import { formatYaml, parseYaml } from '@/lib/yaml';

/** With the separator of its pairs, for a flag that holds a map. */
const FLAGS: Record<string, [flag: string, separator?: string]> = {
  maxPods: ['max-pods'],
  podPidsLimit: ['pod-max-pids'],
  systemReserved: ['system-reserved', '='],
  kubeReserved: ['kube-reserved', '='],
  evictionHard: ['eviction-hard', '<'],
  imageGCHighThresholdPercent: ['image-gc-high-threshold'],
  imageGCLowThresholdPercent: ['image-gc-low-threshold'],
  containerLogMaxSize: ['container-log-max-size'],
  containerLogMaxFiles: ['container-log-max-files'],
};

export const SETTING_FLAGS = Object.values(FLAGS).map(([flag]) => flag);

const OWN_DIRECTORY = '/etc/nodedeck/kubeadm-patches';
/** kubeadm applies patches in the order of their names, and this one is to come last. */
export const OWN_PATCH = 'kubeletconfigurationzz-nodedeck+merge.yaml';
const PATCH_NAME = /^kubeletconfiguration[^.+/]*(\+(strategic|merge))?\.(yaml|json)$/;

function parseFlag(text: string, separator?: string): unknown {
  if (!separator) return /^-?\d+$/.test(text) ? Number(text) : text;
  const pairs = text.split(',').map((pair) => pair.split(separator).map((part) => part.trim()));
  return Object.fromEntries(pairs.filter((pair) => pair.length === 2));
}

function formatFlag(value: unknown, separator?: string): string | undefined {
  if (isFields(value))
    return Object.entries(value)
      .map(([key, amount]) => `${key}${separator}${String(amount)}`)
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
      parsed: parseYaml(fileContent(file) ?? ''),
    }))
    .filter(({ name }) => PATCH_NAME.test(name) && counts(name))
    .sort((a, b) => (a.name < b.name ? -1 : 1))
    .reduce<Fields>((config, { parsed }) => {
      const { apiVersion, kind, ...patch } = 'value' in parsed && isFields(parsed.value) ? parsed.value : {};
      return withMergePatch(config, patch);
    }, {});
}

function read(scope: Scope): Fields {
  const flags = kubeletArguments(scope);
  const given = Object.entries(FLAGS).flatMap(([key, [flag, separator]]): [string, unknown][] =>
    flags[flag] === undefined ? [] : [[key, parseFlag(flags[flag], separator)]],
  );
  return { ...patched(scope, () => true), ...Object.fromEntries(given) };
}

/** kubeadm reads one directory of patches, and fails when that is missing. */
function writePatch(editor: Editor, patch: Fields): void {
  const content = Object.keys(patch).length > 0 && formatYaml(patch);
  for (const phase of phasesOf(editor)) {
    const directory = directoryOf(editor, phase) ?? directoryOf(editor) ?? OWN_DIRECTORY;
    const path = `${directory}/${OWN_PATCH}`;
    const file = content ? { path, owner: 'root:root', permissions: '0644', content } : undefined;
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
    for (const key of Object.keys({ ...current, ...wanted }).filter(
      (name) => !equal(current[name], wanted[name]),
    )) {
      const [flag = '', separator] = Object.hasOwn(FLAGS, key) ? (FLAGS[key] ?? []) : [];
      if (flag in flags) setKubeletArgument(editor, flag, formatFlag(wanted[key], separator));
      if (!(flag in flags) || wanted[key] === undefined) next = withValue(next, [key], wanted[key]);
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
    const current = kubeletFlags.read(editor);
    for (const flag of Object.keys({ ...current, ...wanted }))
      if (current[flag] !== wanted[flag]) setKubeletArgument(editor, flag, wanted[flag]);
  },
};
