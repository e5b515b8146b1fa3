/** The SSH keys in a kubeadm configuration's `users`. */
import { dequal as equal } from 'dequal';
import { changedEntries } from '@/lib/base/collections';
import { fieldsAt, listAt, withValue } from '@/lib/base/path';
import { DEFAULT_USER } from '@/lib/capi/bootstrap/check';
import { userNameOf } from '@/lib/capi/bootstrap/files';
import { quotedForPasting, withoutPastingQuotes } from '@/lib/capi/bootstrap/pasting';
import {
  kubeadmConfigOf,
  kubeadmUnsupported,
  setKubeadmList,
  setListItem,
} from '@/lib/capi/settings/kubeadm';
import type { Editor, Scope, Setting } from '@/lib/capi/settings/setting';
import { postponeOwner, usesCloudInit } from './owners';
import type { NodeConfig } from './values';

/** To cloud-init this is the same as no list at all. */
const IMAGE_USERS = [{ name: DEFAULT_USER }];

const usersOf = (scope: Scope): unknown[] => listAt(kubeadmConfigOf(scope), ['users']);
const storedKeys = (user: unknown): string[] => listAt(user, ['sshAuthorizedKeys']).map(String);

function writeKeys(editor: Editor, name: string, keys: string[]): void {
  const isUser = (user: unknown): boolean => userNameOf(user) === name;
  const old = fieldsAt(usersOf(editor).find(isUser), []);
  // A key that was there already stays as its author wrote it, since it may be a template.
  const stored = keys.map((key) => (storedKeys(old).includes(key) ? key : quotedForPasting(key)));
  const user = withValue(
    old ?? { name: quotedForPasting(name) },
    ['sshAuthorizedKeys'],
    keys.length > 0 ? stored : undefined,
  );
  const stays = Object.keys(user).length > 1 || name === DEFAULT_USER;
  setListItem(editor, ['users'], isUser, stays ? user : undefined);
  if (!old && usesCloudInit(editor)) postponeOwner(editor, name);
}

export const sshKeys: Setting<NodeConfig['sshKeys']> = {
  read: (scope) =>
    Object.fromEntries(
      usersOf(scope)
        .map((user) => [userNameOf(user), storedKeys(user).map(withoutPastingQuotes)] as const)
        .filter(([, keys]) => keys.length > 0),
    ),
  unsupported: kubeadmUnsupported,
  write(editor, wanted) {
    // A list of users replaces the image's, so the first one must not take the default login away.
    if (usersOf(editor).length === 0 && usesCloudInit(editor)) setKubeadmList(editor, ['users'], IMAGE_USERS);
    for (const [name, , keys = []] of changedEntries(sshKeys.read(editor), wanted))
      writeKeys(editor, name, keys);
    if (equal(usersOf(editor), IMAGE_USERS)) setKubeadmList(editor, ['users'], []);
  },
};
