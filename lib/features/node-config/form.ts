/** A bootstrap configuration as the values of its form, and back. */
import { dequal as equal } from 'dequal';
import { uniq } from 'es-toolkit';
import type { NodeConfig, NodeFile } from './bootstrap/values';
import { readScript } from '@/lib/capi/settings/form/readers';
import type { Finding } from '@/lib/plan/finding';
import { isFields, type Fields } from '@/lib/base/path';
import { fieldAt } from '@/lib/capi/kubelet/fields';
import {
  controlOf,
  kubeletTexts,
  readKubeletTexts,
  type FormProblem,
  type KubeletTexts,
} from './kubelet-form';
import { cleanInput, unquoted } from '@/lib/base/text';
import { formatYaml, parseYaml } from '@/lib/base/yaml';
import { ownValue } from '@/lib/base/collections';
import { KUBELET_FLAGS } from '@/lib/capi/kubelet/flags';
import { asMeant } from '@/lib/capi/kubelet/value-type';
import type { KeyValueRow } from '@/lib/capi/settings/form/readers';
import type { NodeConfigForm } from './form-view';
import { checkNodeConfig } from './rules';

export interface NodeConfigTexts {
  kubelet: KubeletTexts;
  kubeletFlags: KeyValueRow[];
  files: (NodeFile & { path: string })[];
  startupScript: string;
  afterJoinScript: string;
  ntpServers: string;
  sshKeys: { user: string; keys: string }[];
  bootstrap: string;
}

export function nodeConfigTexts(config: NodeConfig): NodeConfigTexts {
  return {
    ...config,
    kubelet: kubeletTexts(config.kubelet),
    kubeletFlags: Object.entries(config.kubeletFlags).map(([key, value]) => ({ key, value })),
    files: Object.entries(config.files).map(([path, file]) => ({ path, ...file })),
    ntpServers: config.ntpServers.join(', '),
    sshKeys: Object.entries(config.sshKeys).map(([user, keys]) => ({ user, keys: keys.join('\n') })),
    bootstrap: formatYaml(config.bootstrap),
  };
}

/** The value as the kubelet wants it: a bare boolean flag means true, and a list has no spaces. */
function flagValue(flag: string, text: string): string {
  const { type } = KUBELET_FLAGS.get(flag) ?? {};
  if (type?.type === 'boolean') return String(asMeant(type, text || 'true'));
  return text.replace(/\{\{.*?\}\}|\s*([,=<:])\s*/g, (tag, separator?: string) => separator ?? tag);
}

/** A flag may be pasted as it stands on a command line: `--name=value`, or `--name value`. */
function readFlag({ key, value }: KeyValueRow, opened: NodeConfig): [string, string] {
  if (ownValue(opened.kubeletFlags, key) === value) return [key, value];
  const [flag = '', pasted = ''] = cleanInput(key)
    .replace(/^[-–—]+/, '')
    .split(/\s*[=:\s]\s*(.*)/);
  return [flag, flagValue(flag, unquoted(value) || unquoted(pasted))];
}

function readFile(
  { path, content, permissions, owner }: NodeConfigTexts['files'][number],
  opened: NodeConfig,
): [string, NodeFile] {
  const name = cleanInput(path);
  if (equal(opened.files[path], { content, permissions, owner }))
    return [path, { content, permissions, owner }];
  const text =
    content === opened.files[name]?.content
      ? content
      : content
          ?.replace(/^\uFEFF/, '')
          .replace(/\r\n?/g, '\n')
          .replace(/(?<=[^\n])$/, '\n');
  return [
    name,
    {
      content: text ?? null,
      permissions: cleanInput(permissions).replace(/^(?=\d{3}$)/, '0'),
      owner: cleanInput(owner),
    },
  ];
}

/** A terminal or a mail breaks a long key into several lines. */
function readKeys(text: string): string[] {
  const lines = cleanInput(text)
    .split(/\s*[\r\n]\s*/)
    .filter(Boolean);
  const joined = lines.reduce<string[]>(
    (keys, line) =>
      keys.length > 0 && !/(^|\s)(ssh|ecdsa|sk)-\S+ /.test(line)
        ? keys.with(-1, keys.at(-1) + line)
        : [...keys, line],
    [],
  );
  return uniq(joined);
}

const LISTS = { kubeletFlags: 'key', files: 'path', sshKeys: 'user' } as const;
type ListName = keyof typeof LISTS;

export interface NodeConfigReading {
  config: NodeConfig;
  problems: FormProblem[];
  /** The control at which a finding of the server shows. */
  controlFor: (finding: Finding) => string | undefined;
}

export function readNodeConfigTexts(
  { values: opened, target }: Pick<NodeConfigForm, 'values' | 'target'>,
  texts: NodeConfigTexts,
  describe: (finding: Finding) => string,
): NodeConfigReading {
  const initial = nodeConfigTexts(opened);
  const kubelet = readKubeletTexts(opened.kubelet, texts.kubelet);
  const problems = [...kubelet.problems];
  const rows = {
    kubeletFlags: texts.kubeletFlags.map((flag) => readFlag(flag, opened)),
    files: texts.files.map((file) => readFile(file, opened)),
    sshKeys: texts.sshKeys.map(({ user, keys }): [string, string[]] => [cleanInput(user), readKeys(keys)]),
  };
  for (const list of Object.keys(LISTS) as ListName[]) {
    const keys = rows[list].map(([key]) => key);
    const twice = keys.findIndex((key, row) => keys.indexOf(key) < row);
    if (twice >= 0)
      problems.push({
        name: `${list}.${twice}.${LISTS[list]}`,
        message: 'This is listed already. Remove one.',
      });
  }
  const yaml = parseYaml(texts.bootstrap);
  if ('problem' in yaml || !isFields(yaml.value))
    problems.push({
      name: 'bootstrap',
      message:
        'problem' in yaml
          ? `Line ${yaml.problem.line}: ${yaml.problem.message}`
          : 'Give the fields of spec.template.spec.',
    });

  const typed: NodeConfig = {
    kubelet: kubelet.config,
    kubeletFlags: Object.fromEntries(rows.kubeletFlags.filter(([key, value]) => key || value)),
    files: Object.fromEntries(rows.files),
    startupScript: readScript(texts.startupScript),
    afterJoinScript: readScript(texts.afterJoinScript),
    ntpServers: uniq(
      cleanInput(texts.ntpServers)
        .split(/[\s,;]+/)
        .filter(Boolean),
    ),
    sshKeys: Object.fromEntries(rows.sshKeys.filter(([, keys]) => keys.length > 0)),
    bootstrap: 'value' in yaml && isFields(yaml.value) ? yaml.value : opened.bootstrap,
  };
  const untouched = Object.entries(opened).filter(([name]) =>
    equal((texts as unknown as Fields)[name], (initial as unknown as Fields)[name]),
  );
  const config: NodeConfig = { ...typed, ...Object.fromEntries(untouched) };

  const controlFor = ({ field = '', path = [] }: Finding): string | undefined => {
    if (field === 'kubelet') return path.length > 0 ? controlOf(fieldAt(path)) : undefined;
    if (!(field in LISTS)) return field in texts ? field : undefined;
    const row = rows[field as ListName].findIndex(([key]) => key === path[0]);
    return row < 0 ? undefined : `${field}.${row}.${path[1] ?? 'value'}`;
  };
  const broken = checkNodeConfig(opened, config, target);
  return {
    config,
    controlFor,
    problems: [
      ...problems,
      ...broken.map((finding) => ({ name: controlFor(finding) ?? 'root', message: describe(finding) })),
    ],
  };
}
