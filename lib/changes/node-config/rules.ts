/** What an edit of a bootstrap configuration must satisfy. The form runs these, and the server runs them again. */
import { dequal as equal } from 'dequal';
import { isOwnFile } from '@/lib/capi/node-config/files';
import { SETTING_FLAGS } from '@/lib/capi/node-config/kubelet';
import {
  NODE_CONFIG_NAMES,
  type NodeConfig,
  type NodeConfigName,
  type NodeFile,
} from '@/lib/capi/node-config/values';
import { parseLabelList } from '@/lib/capi/settings/node-metadata';
import { fileSizeProblem, nodeLabelProblem } from '@/lib/changes/group/rules';
import type { Finding } from '@/lib/changes/plan';
import type { Path } from '@/lib/kube/path';
import { kubeletProblems } from '@/lib/kubelet/rules';

type Problem = [path: Path, message: string | undefined | false];

const HOST = /^[a-z0-9]([a-z0-9.-]*[a-z0-9])?$|^[0-9a-f]*:[0-9a-f:.]+$/i;
const PUBLIC_KEY = /(^|\s)(ssh|ecdsa|sk)-[\w@.-]+ AAAA[A-Za-z0-9+/]{16,}={0,2}( |$)/;

function edited<Value>(before: Record<string, Value>, after: Record<string, Value>): [string, Value][] {
  return Object.entries(after).filter(([key, value]) => !equal(before[key], value));
}

function fileProblems(
  path: string,
  { content, permissions, owner }: NodeFile,
  old: NodeFile | undefined,
): Problem[] {
  const malformed = !/^(\/[^/\s]+)+$/.test(path) || path.split('/').includes('..');
  return [
    [[path, 'path'], !old && malformed && 'Give a full path without spaces, such as /etc/motd.'],
    [[path, 'path'], isOwnFile(path) && 'Nodedeck keeps its own files there. Choose another path.'],
    [
      [path, 'permissions'],
      permissions !== old?.permissions && !/^([0-7]{4})?$/.test(permissions) && 'Give a mode such as 0644.',
    ],
    [
      [path, 'owner'],
      owner !== old?.owner &&
        !/^([\w.-]+(:[\w.-]+)?)?$/.test(owner) &&
        'Give a user and group, such as root:root.',
    ],
    [
      [path, 'content'],
      content !== old?.content &&
        (content ? fileSizeProblem(content) : 'Give its content, or remove the file.'),
    ],
  ];
}

function flagProblem(flag: string, value: string, old: string | undefined): string | undefined {
  if (!/^[a-z][a-z0-9-]*$/.test(flag)) return "Give a flag's name, such as node-labels.";
  if (SETTING_FLAGS.includes(flag)) return `${flag} has a field of its own above. Set it there.`;
  if (flag !== 'node-labels') return undefined;
  const labels = edited(parseLabelList(old), parseLabelList(value));
  return labels.map(([key, text]) => nodeLabelProblem(key, text)).find(Boolean);
}

function keyProblem(key: string): string | false {
  if (key.includes('PRIVATE KEY')) return 'This is a private key. Paste the public one, from the .pub file.';
  return !PUBLIC_KEY.test(key) && 'Give public keys such as "ssh-ed25519 AAAA…", one on each line.';
}

const RULES: Record<NodeConfigName, (before: NodeConfig, after: NodeConfig) => Problem[]> = {
  files: (before, after) =>
    edited(before.files, after.files).flatMap(([path, file]) => fileProblems(path, file, before.files[path])),
  kubelet: (before, after) =>
    kubeletProblems(before.kubelet, after.kubelet, 'kubeadm').map(({ path, message }) => [path, message]),
  kubeletFlags: (before, after) =>
    edited(before.kubeletFlags, after.kubeletFlags).map(([flag, value]) => [
      [flag],
      flagProblem(flag, value, before.kubeletFlags[flag]),
    ]),
  startupScript: (_, after) => [[[], fileSizeProblem(after.startupScript)]],
  afterJoinScript: (_, after) => [[[], fileSizeProblem(after.afterJoinScript)]],
  ntpServers: (before, after) =>
    after.ntpServers.map((server) => [
      [],
      !before.ntpServers.includes(server) &&
        !HOST.test(server) &&
        `${server} is no host name or address. Give one such as ntp.example.com.`,
    ]),
  sshKeys: (before, after) =>
    edited(before.sshKeys, after.sshKeys).flatMap(([user, keys]): Problem[] => [
      [
        [user, 'user'],
        !(user in before.sshKeys) && !/^[a-z_][\w.-]{0,31}$/i.test(user) && 'Give a login name, such as ops.',
      ],
      [
        [user, 'keys'],
        keys
          .filter((key) => !before.sshKeys[user]?.includes(key))
          .map(keyProblem)
          .find(Boolean),
      ],
    ]),
  bootstrap: () => [],
};

export function changedParts(before: NodeConfig, after: NodeConfig): NodeConfigName[] {
  return NODE_CONFIG_NAMES.filter((name) => !equal(before[name], after[name]));
}

export function checkNodeConfig(before: NodeConfig, after: NodeConfig): Finding[] {
  return changedParts(before, after).flatMap((field) =>
    RULES[field](before, after).flatMap(([path, message]) =>
      message ? { kind: 'invalid', field, path, message } : [],
    ),
  );
}
