/** The files of a kubeadm configuration, but for those that other settings stand for. */
import { dequal as equal } from 'dequal';
import { filePath, fileContent, isJinja, storedContent } from '@/lib/capi/settings/boot-file';
import { kubeadmConfigOf, kubeadmUnsupported, setListItem } from '@/lib/capi/settings/kubeadm';
import type { Editor, Scope, Setting } from '@/lib/capi/settings/setting';
import { fieldsAt, listAt, stringAt, withValue, type Fields } from '@/lib/kube/path';
import { OWN_PATCH } from './kubelet';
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
  setListItem(editor, ['files'], isIt, next && revised(stored, old, next));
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
            owner: stringAt(file, ['owner']) ?? '',
          },
        ]),
    ),
  unsupported: kubeadmUnsupported,
  write(editor, wanted) {
    const current = files.read(editor);
    for (const path of Object.keys({ ...current, ...wanted }))
      if (!equal(current[path], wanted[path])) writeFile(editor, path, current[path], wanted[path]);
  },
};
