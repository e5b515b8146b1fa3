/** A file that Nodedeck puts on a machine, with the fixed command that uses it. Users' text is only ever content. */
import { listAt, stringAt, valueAt } from '@/lib/base/path';
import { fromBase64, toBase64 } from '@/lib/base/base64';
import { survivesAsBlock } from '@/lib/capi/bootstrap/pasting';
import { kubeadmConfigOf, kubeadmUnsupported, setListItem } from './kubeadm';
import type { Editor, Scope, Setting } from './setting';

export interface BootFile {
  path: string;
  permissions: string;
  commands: 'preKubeadmCommands' | 'postKubeadmCommands';
  command: string;
}

/** `undefined` where it is compressed or binary, or comes from a Secret. */
export function fileContent(file: unknown): string | undefined {
  const [content = '', encoding] = [stringAt(file, ['content']), stringAt(file, ['encoding'])];
  if (valueAt(file, ['contentFrom']) || (encoding && encoding !== 'base64')) return undefined;
  const text = encoding ? fromBase64(content) : content;
  return text?.includes('\uFFFD') ? undefined : text;
}

/** Text that cloud-init would take for a template, or that YAML would change, is stored as base64. */
export function storedContent(text: string): { encoding?: string; content: string } {
  return survivesAsBlock(text) ? { content: text } : { encoding: 'base64', content: toBase64(text) };
}

export function readBootFile(scope: Scope, { path }: BootFile): string {
  return fileContent(listAt(kubeadmConfigOf(scope), ['files']).find((item) => filePath(item) === path)) ?? '';
}

export function writeBootFile(
  editor: Editor,
  { path, permissions, commands, command }: BootFile,
  text: string,
): void {
  const file = { path, owner: 'root:root', permissions, ...storedContent(text) };
  setListItem(editor, ['files'], (item) => filePath(item) === path, text ? file : undefined);
  setListItem(editor, [commands], (item) => item === command, text ? command : undefined);
}

function script(path: string, commands: BootFile['commands']): Setting<string> {
  const file = { path, permissions: '0700', commands, command: path };
  return {
    read: (scope) => readBootFile(scope, file),
    unsupported: kubeadmUnsupported,
    write: (editor, text) => writeBootFile(editor, file, text),
  };
}

export const STARTUP_SCRIPT = '/etc/nodedeck/startup.sh';
export const AFTER_JOIN_SCRIPT = '/etc/nodedeck/after-join.sh';

export const startupScript = script(STARTUP_SCRIPT, 'preKubeadmCommands');
export const afterJoinScript = script(AFTER_JOIN_SCRIPT, 'postKubeadmCommands');

export const filePath = (file: unknown): string => stringAt(file, ['path']) ?? '';
