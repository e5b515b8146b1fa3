/** cloud-init writes files before it creates users, and stops at an owner that is missing. So a command sets it later. */
import { listAt, stringAt, withValue } from '@/lib/base/path';
import { shellQuote } from '@/lib/base/text';
import { addedAccounts, isIgnition, userNamesIn } from '@/lib/capi/bootstrap/files';
import { bootTargetOf } from '@/lib/capi/bootstrap/target';
import { filePath } from '@/lib/capi/settings/boot-file';
import { kubeadmConfigOf, setKubeadmList, setListItem } from '@/lib/capi/settings/kubeadm';
import type { Editor, Scope } from '@/lib/capi/settings/setting';

const COMMANDS = ['preKubeadmCommands'];

const chown = (owner: string, path: string): string => `chown -- ${shellQuote(owner)} ${shellQuote(path)}`;

export function usesCloudInit(scope: Scope): boolean {
  return !isIgnition(kubeadmConfigOf(scope)) && bootTargetOf(scope).os === 'Linux';
}

export function lateOwnerOf(scope: Scope, path: string): string | undefined {
  return listAt(kubeadmConfigOf(scope), COMMANDS)
    .map((command) => ({ command, owner: String(command).split(' ')[2] ?? '' }))
    .find(({ command, owner }) => command === chown(owner, path))?.owner;
}

/** An owner that the file has had so far is taken to be in the image, unless the configuration creates it. */
export function needsLateOwner(scope: Scope, owner: string, storedOwner: string | undefined): boolean {
  const created = userNamesIn(kubeadmConfigOf(scope));
  return (
    usesCloudInit(scope) &&
    addedAccounts(owner).some((name) => owner !== storedOwner || created.includes(name))
  );
}

/** The command comes first, since the others may use the file. */
export function setLateOwner(editor: Editor, path: string, owner: string | undefined): void {
  const old = lateOwnerOf(editor, path);
  if (old === owner) return;
  const others = listAt(kubeadmConfigOf(editor), COMMANDS).filter(
    (command) => command !== chown(old ?? '', path),
  );
  setKubeadmList(editor, COMMANDS, owner ? [chown(owner, path), ...others] : others);
}

/** For the files of a user that the configuration has just begun to create. */
export function postponeOwner(editor: Editor, user: string): void {
  for (const file of listAt(kubeadmConfigOf(editor), ['files'])) {
    const owner = stringAt(file, ['owner']) ?? '';
    if (!addedAccounts(owner).includes(user)) continue;
    setListItem(editor, ['files'], (item) => item === file, withValue(file, ['owner'], undefined));
    setLateOwner(editor, filePath(file), owner);
  }
}
