/** A file that Nodedeck puts on a machine, with the fixed command that uses it. Users' text is only ever content. */
import { listAt, stringAt } from '@/lib/kube/path';
import { fromBase64, toBase64 } from '@/lib/text';
import { kubeadmConfigOf, kubeadmUnsupported, setListItem } from './kubeadm';
import type { Editor, Scope, Setting } from './setting';

export interface BootFile {
  path: string;
  permissions: string;
  commands: 'preKubeadmCommands' | 'postKubeadmCommands';
  command: string;
}

export function readBootFile(scope: Scope, { path }: BootFile): string {
  const file = listAt(kubeadmConfigOf(scope), ['files']).find((item) => stringAt(item, ['path']) === path);
  const content = stringAt(file, ['content']) ?? '';
  return stringAt(file, ['encoding']) === 'base64' ? (fromBase64(content) ?? content) : content;
}

export function writeBootFile(
  editor: Editor,
  { path, permissions, commands, command }: BootFile,
  text: string,
): void {
  // cloud-init renders the whole configuration as a Jinja template, and would choke on `${#list[@]}`.
  const content = /\{[{%#]/.test(text) ? { encoding: 'base64', content: toBase64(text) } : { content: text };
  const file = { path, owner: 'root:root', permissions, ...content };
  setListItem(editor, ['files'], (item) => stringAt(item, ['path']) === path, text ? file : undefined);
  setListItem(editor, [commands], (item) => item === command, text ? command : undefined);
}

const STARTUP_SCRIPT: BootFile = {
  path: '/etc/nodedeck/startup.sh',
  permissions: '0700',
  commands: 'preKubeadmCommands',
  command: '/etc/nodedeck/startup.sh',
};

export const startupScript: Setting<string> = {
  read: (scope) => readBootFile(scope, STARTUP_SCRIPT),
  unsupported: kubeadmUnsupported,
  write: (editor, script) => writeBootFile(editor, STARTUP_SCRIPT, script),
};
