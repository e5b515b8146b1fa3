/** A MachineConfig as people read it. What could be a credential is taken out before it leaves the server. */
import { structuredPatch } from 'diff';
import { dequal as equal } from 'dequal';
import type { KubeObject } from '@/lib/kube/object';
import { listAt, numberAt, stringAt, valueAt } from '@/lib/base/path';
import { count } from '@/lib/base/text';
import { noted } from '@/lib/kube/machine-config-operator';

export interface MachineConfigRow {
  name: string;
  generatedBy: string | null;
  ignitionVersion: string | null;
  createdAt: string | null;
  osImageURL: string | null;
}

/** Either `text`, or a `note` on why there is none. */
export interface Part {
  name: string;
  facts: string;
  text?: string;
  note?: string;
}

export interface MachineConfigDetail extends MachineConfigRow {
  files: Part[];
  units: Part[];
  users: Part[];
  kernelArguments: string[];
}

/** Decodes a data URL, which takes more than the domain has. `undefined` for what is damaged or too large. */
export type Decoder = (source: string, compression: string | undefined) => string | undefined;

const HIDDEN = 'Hidden, as it may hold a secret.';
const SECRET_PATH =
  /secret|passw|shadow|credential|kubeconfig|token|keytab|\.(key|keys|p12|pfx)$|[-_]key(\.pem)?$|\/id_\w+$|authorized_keys|\/(config|auth)\.json$|\.dockercfg$/i;
const SECRET_TEXT = /PRIVATE KEY|"auths"\s*:|client-key-data/;
const SECRET_VALUE =
  /(?<=(?:pass(?:word|wd|phrase)?|psk|secret|token|api[-_]?key|access[-_]?key)["']?[ \t]*[=:][ \t]*)\S.*|(?<=:\/\/)[^\s/@]+(?=@)/gi;

function shown(text: string | undefined): Pick<Part, 'text' | 'note'> {
  if (text === undefined || /[\0\uFFFD]/.test(text)) return { note: 'Not text, or too large to show.' };
  return SECRET_TEXT.test(text) ? { note: HIDDEN } : { text: text.replace(SECRET_VALUE, '(hidden)') };
}

export function toMachineConfigRow(object: KubeObject): MachineConfigRow {
  return {
    name: object.metadata.name,
    generatedBy: noted(object, 'generated-by-controller-version') ?? null,
    ignitionVersion: stringAt(object, ['spec', 'config', 'ignition', 'version']) ?? null,
    createdAt: object.metadata.creationTimestamp ?? null,
    osImageURL: stringAt(object, ['spec', 'osImageURL']) || null,
  };
}

function toFile(file: unknown, decode: Decoder): Part {
  const name = stringAt(file, ['path']) ?? '';
  const source = stringAt(file, ['contents', 'source']) ?? 'data:,';
  const facts = numberAt(file, ['mode'])?.toString(8).padStart(4, '0') ?? '';
  if (SECRET_PATH.test(name)) return { name, facts, note: HIDDEN };
  if (!source.startsWith('data:'))
    return { name, facts, note: `Fetched from ${URL.parse(source)?.host ?? 'elsewhere'}.` };
  return { name, facts, ...shown(decode(source, stringAt(file, ['contents', 'compression']))) };
}

function toUnit(unit: unknown): Part {
  const dropIns = listAt(unit, ['dropins']).map(
    (each) => `# Drop-in ${stringAt(each, ['name'])}\n${stringAt(each, ['contents']) ?? ''}`,
  );
  const enabled = valueAt(unit, ['enabled']);
  const facts = valueAt(unit, ['mask'])
    ? 'masked'
    : enabled === undefined
      ? ''
      : enabled
        ? 'enabled'
        : 'disabled';
  return {
    name: stringAt(unit, ['name']) ?? '',
    facts,
    ...shown([stringAt(unit, ['contents']) ?? [], dropIns].flat().join('\n')),
  };
}

function toUser(user: unknown): Part {
  return {
    name: stringAt(user, ['name']) ?? '',
    facts: count(listAt(user, ['sshAuthorizedKeys']).length, 'SSH key'),
    note: HIDDEN,
  };
}

const SECTIONS = [
  { key: 'files', noun: 'File', path: ['storage', 'files'], read: toFile },
  { key: 'units', noun: 'Unit', path: ['systemd', 'units'], read: toUnit },
  { key: 'users', noun: 'User', path: ['passwd', 'users'], read: toUser },
] as const;

function kernelArgumentsOf(object: KubeObject): string[] {
  return listAt(object, ['spec', 'kernelArguments']).map(
    (argument) => shown(String(argument)).text ?? HIDDEN,
  );
}

export function toMachineConfigDetail(object: KubeObject, decode: Decoder): MachineConfigDetail {
  const [files = [], units = [], users = []] = SECTIONS.map(({ path, read }) =>
    listAt(object, ['spec', 'config', ...path]).map((entry) => read(entry, decode)),
  );
  return { ...toMachineConfigRow(object), files, units, users, kernelArguments: kernelArgumentsOf(object) };
}

function section(title: string, before: string, after: string): string {
  const { hunks } = structuredPatch('', '', `${before.trimEnd()}\n`, `${after.trimEnd()}\n`, '', '', {
    context: 3,
  });
  return [
    `# ${title}`,
    hunks.map(({ lines }) => lines.join('\n')).join('\n  …\n') || '  A hidden part differs.',
  ].join('\n');
}

/** Of a hidden part it tells only that it differs. */
export function diffMachineConfigs(before: KubeObject, after: KubeObject, decode: Decoder): string {
  const parts = SECTIONS.flatMap(({ noun, path, read }) => {
    const [old, next] = [before, after].map(
      (object) =>
        new Map(
          listAt(object, ['spec', 'config', ...path]).map((entry) => [
            stringAt(entry, ['path']) ?? stringAt(entry, ['name']),
            entry,
          ]),
        ),
    );
    const text = (entry: unknown): string => {
      const { facts, text: content, note } = entry ? read(entry, decode) : ({} as Partial<Part>);
      return [facts, content ?? note].filter(Boolean).join('\n');
    };
    return [...new Set([...(old?.keys() ?? []), ...(next?.keys() ?? [])])]
      .filter((name) => !equal(old?.get(name), next?.get(name)))
      .map((name) => section(`${noun} ${name}`, text(old?.get(name)), text(next?.get(name))));
  });
  const others = ['kernelArguments', 'osImageURL', 'kernelType', 'extensions', 'fips'].flatMap((name) => {
    const [old = '', next = ''] = [before, after].map((object) =>
      (name === 'kernelArguments'
        ? kernelArgumentsOf(object)
        : [valueAt(object, ['spec', name]) ?? []].flat()
      ).join('\n'),
    );
    return old === next ? [] : section(name, old, next);
  });
  return [...parts, ...others].join('\n\n');
}
