/** What kubeadm hands to the kubelet: a configuration with the patches applied, and flags, which beat it. */
import { difference } from 'es-toolkit';
import {
  fromPointer,
  isFields,
  listAt,
  stringAt,
  stringMapAt,
  valueAt,
  withValue,
  type Fields,
  type Path,
} from '@/lib/base/path';
import { parseYamlFile } from '@/lib/base/yaml';
import { fileContent, filePath } from '@/lib/capi/settings/boot-file';
import { withMergePatch } from '@/lib/kube/patch';
import { formatTaint, taintsAt } from '@/lib/kube/taints';
import { doubtful, fatal, within, type BootTarget, type Fault } from './fault';
import { withoutJinjaTags } from './jinja';
import { flagFaults, settingsOfFlag, taintFaults } from './kubelet-flags';
import { combinationFaults, settingFaults } from './kubelet-settings';
import { isJinja } from './pasting';

/** A patch or a flag: its place, the settings that it brings, and what is wrong with it. */
interface Source {
  path: Path;
  settings: Fields[];
  faults: Fault[];
}

const KUBELET_PATCH = /^kubeletconfiguration[^.+]*(?:\+([^.]*))?.*\.(?:yaml|json)$/;

function readPatch(file: string, patchType: string, content: string | undefined): Omit<Source, 'path'> {
  const only = (...faults: Fault[]): Omit<Source, 'path'> => ({ settings: [], faults });
  if (!/^(strategic|merge|json)/.test(patchType)) return only(fatal('bootstrap/patch-name', { file }));
  if (content === undefined || isJinja(content)) return only();
  const parsed = parseYamlFile(content);
  if ('problem' in parsed)
    return only(fatal('bootstrap/patch-syntax', { file, line: parsed.problem.line }, [], content));
  const documents = parsed.documents.filter(({ value }) => value !== undefined && value !== null);
  const misshapen = documents.find(({ value }) => !(patchType === 'json' ? Array.isArray : isFields)(value));
  if (misshapen)
    return only(fatal('bootstrap/patch-syntax', { file, line: misshapen.lineOf([]) }, [], content));
  const settings = documents.map(({ value }) =>
    Array.isArray(value) ? settingsOfOperations(value) : (value as Fields),
  );
  return { settings, faults: settings.flatMap(settingFaults) };
}

/** The values that a JSON patch sets by name. Those that it sets inside a list are left out. */
function settingsOfOperations(operations: unknown[]): Fields {
  return operations.reduce<Fields>((settings, operation) => {
    const path = fromPointer(stringAt(operation, ['path']) ?? '');
    const sets = ['add', 'replace'].includes(stringAt(operation, ['op']) ?? '');
    const isNamed = path.length > 0 && !path.some((key) => /^(\d+|-)$/.test(key));
    return sets && isNamed ? withValue(settings, path, valueAt(operation, ['value'])) : settings;
  }, {});
}

function patchesOf(config: unknown, phase: string): Source[] {
  const path = [phase, 'patches', 'directory'];
  const directory = stringAt(config, path)?.replace(/\/+$/, '');
  if (!directory) return [];
  const files = listAt(config, ['files'])
    .map((entry, index) => ({ entry, index, file: filePath(entry) }))
    .filter(({ file }) => file.startsWith(`${directory}/`))
    .sort((a, b) => (a.file < b.file ? -1 : 1));
  if (files.length === 0)
    return [{ path, settings: [], faults: [doubtful('bootstrap/patches-missing', { directory })] }];
  return files.flatMap(({ entry, index, file }) => {
    const name = KUBELET_PATCH.exec(file.slice(file.lastIndexOf('/') + 1));
    return name
      ? { path: ['files', index, 'content'], ...readPatch(file, name[1] ?? 'strategic', fileContent(entry)) }
      : [];
  });
}

interface Flag {
  path: Path;
  name: string;
  value: string;
}

/** They are a map in v1beta1 and a list in v1beta2. */
function flagsOf(config: unknown, phase: string): Flag[] {
  const base = [phase, 'nodeRegistration', 'kubeletExtraArgs'];
  return [
    ...Object.entries(stringMapAt(config, base)).map(([name, value]) => ({
      path: [...base, name],
      name,
      value,
    })),
    ...listAt(config, base).map((flag, index) => ({
      path: [...base, index, 'value'],
      name: stringAt(flag, ['name']) ?? '',
      value: stringAt(flag, ['value']) ?? '',
    })),
  ];
}

function joinTaintFaults(config: unknown, phase: string): Fault[] {
  const path = [phase, 'nodeRegistration', 'taints'];
  const taints = taintsAt(config, path).map(formatTaint);
  const flag = flagsOf(config, phase).findLast(({ name }) => name === 'register-with-taints');
  const lost = flag ? difference(taints, flag.value.split(',')) : [];
  return [
    ...taints.flatMap((taint, index) => within([...path, index], taintFaults(withoutJinjaTags(taint)))),
    ...(lost.length > 0 ? [doubtful('bootstrap/taints-replaced', { taints: lost }, flag?.path)] : []),
  ];
}

/** `phase` is `joinConfiguration` or `initConfiguration`. */
export function kubeadmFaults(config: unknown, phase: string, target: BootTarget): Fault[] {
  const flags = flagsOf(config, phase).map(({ path, name, value }) => ({
    path,
    settings: [settingsOfFlag(name, value)],
    faults: flagFaults(name, value, target),
  }));
  const sources = [...patchesOf(config, phase), ...flags];
  const merged = sources
    .flatMap(({ settings }) => settings)
    .reduce<Fields>((all, patch) => withMergePatch(all, patch), {});
  const placeOf = (setting: Path): Path =>
    sources.findLast(({ settings }) => settings.some((each) => valueAt(each, setting) !== undefined))
      ?.path ?? [phase];
  return [
    ...sources.flatMap(({ path, faults }) => faults.map((fault) => ({ ...fault, path }))),
    ...combinationFaults(merged, 'kubeadm').map((fault) => ({ ...fault, path: placeOf(fault.path) })),
    ...joinTaintFaults(config, phase),
  ];
}
