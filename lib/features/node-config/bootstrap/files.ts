/** The files of a kubeadm configuration, but for those that other settings stand for. */
import { filePath, fileContent, storedContent } from '@/lib/capi/settings/boot-file';
import { kubeadmConfigOf, kubeadmUnsupported, setListItem } from '@/lib/capi/settings/kubeadm';
import type { Editor, Scope, Setting } from '@/lib/capi/settings/setting';
import { fieldsAt, listAt, stringAt, withValue, type Fields } from '@/lib/base/path';
import { OWN_PATCH } from '@/lib/capi/kubelet/kubeadm';
import { changedEntries } from '@/lib/base/collections';
import { isIgnition } from '@/lib/capi/bootstrap/files';
import { isJinja } from '@/lib/capi/bootstrap/pasting';
import { lateOwnerOf, needsLateOwner, setLateOwner } from './owners';
import type { NodeConfig, NodeFile } from './values';

export const isOwnFile = (path: string): boolean =>
  path.startsWith('/etc/nodedeck/') || path.endsWith(`/${OWN_PATCH}`);

const listed = (scope: Scope): unknown[] => listAt(kubeadmConfigOf(scope), ['files']);

/** cloud-init writes files after systemd has read its units and sysctls, so on the first boot they need a push. */
function activation(path: string, content: string | null): string | undefined {
  if (/^\/etc\/sysctl\.d\/[\w.-]+\.conf$/.test(path)) return `sysctl --load=${path}`;
  const unit = /^\/etc\/systemd\/system\/(\w[\w.-]*\.(service|timer|mount|path|socket))$/.exec(path)?.[1];
  if (unit && /^\[Install\]/m.test(content ?? ''))
    return `systemctl daemon-reload && systemctl enable --now --no-block ${unit}`;
  return path.startsWith('/etc/systemd/system/') && /^[\w./@-]+$/.test(path)
    ? `systemctl daemon-reload # ${path}`
    : undefined;
}

/** Ignition needs a mode, and reads one without a leading zero as decimal. */
function modeFor(scope: Scope, permissions: string): string {
  return isIgnition(kubeadmConfigOf(scope)) ? (permissions || '0644').replace(/^(?!0)/, '0') : permissions;
}

function revised(stored: Fields, old: NodeFile | undefined, next: NodeFile): Fields {
  const file = (['owner', 'permissions'] as const).reduce(
    (each, key) => withValue(each, [key], next[key] || undefined),
    stored,
  );
  if (next.content === null || next.content === old?.content) return file;
  const { encoding, content, ...others } = file;
  // A file that used cloud-init's variables goes on using them. Any other text stays text.
  const isTemplate = !encoding && isJinja(old?.content ?? '');
  return { ...others, ...(isTemplate ? { content: next.content } : storedContent(next.content)) };
}

function writeFile(
  editor: Editor,
  path: string,
  old: NodeFile | undefined,
  next: NodeFile | undefined,
): void {
  const isIt = (file: unknown): boolean => filePath(file) === path;
  const stored = fieldsAt(listed(editor).find(isIt), []) ?? { path };
  const owner = next?.owner ?? '';
  const isLate = needsLateOwner(editor, owner, stringAt(stored, ['owner']));
  const file = next && {
    ...next,
    permissions: modeFor(editor, next.permissions),
    owner: isLate ? '' : owner,
  };
  setListItem(editor, ['files'], isIt, file && revised(stored, old, file));
  setLateOwner(editor, path, isLate ? owner : undefined);
  const [was, is] = [old && activation(path, old.content), next && activation(path, next.content)];
  // A file that was there before Nodedeck came is started in its author's own way.
  const isOurs = !old || listAt(kubeadmConfigOf(editor), ['preKubeadmCommands']).includes(was);
  if (was !== is && isOurs) setListItem(editor, ['preKubeadmCommands'], (command) => command === was, is);
}

export const files: Setting<NodeConfig['files']> = {
  read: (scope) =>
    Object.fromEntries(
      listed(scope)
        .filter((file) => !isOwnFile(filePath(file)))
        .map((file) => [
          filePath(file),
          {
            content: fileContent(file) ?? null,
            permissions: stringAt(file, ['permissions']) ?? '',
            owner: stringAt(file, ['owner']) ?? lateOwnerOf(scope, filePath(file)) ?? '',
          },
        ]),
    ),
  unsupported: kubeadmUnsupported,
  write(editor, wanted) {
    for (const [path, old, next] of changedEntries(files.read(editor), wanted))
      writeFile(editor, path, old, next);
  },
};
