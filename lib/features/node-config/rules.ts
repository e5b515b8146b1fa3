/**
 * What an edit in the form must satisfy. The form runs these rules while the operator types, and the server runs them
 * again. They include those parts of the bootstrap check that need only the form's values.
 */
import { dequal as equal } from 'dequal';
import { differenceWith } from 'es-toolkit';
import { changedEntries } from '@/lib/base/collections';
import type { Fields, Path } from '@/lib/base/path';
import { isSameFault } from '@/lib/capi/bootstrap/check';
import { fatal, type BootTarget, type Fault } from '@/lib/capi/bootstrap/fault';
import { isIgnition, pathFaults } from '@/lib/capi/bootstrap/files';
import { jinjaFaults } from '@/lib/capi/bootstrap/jinja';
import { flagFaults, settingsOfFlag } from '@/lib/capi/bootstrap/kubelet-flags';
import { combinationFaults, settingFaults } from '@/lib/capi/bootstrap/kubelet-settings';
import { bootTargetOf } from '@/lib/capi/bootstrap/target';
import type { KubeletShift } from '@/lib/capi/kubelet/allocatable';
import { SETTING_FLAGS } from '@/lib/capi/kubelet/kubeadm';
import { kubeletProblems } from '@/lib/capi/kubelet/rules';
import { checkFileSize } from '@/lib/capi/settings/checks/nodes';
import { kubeadmConfigOf } from '@/lib/capi/settings/kubeadm';
import type { Scope } from '@/lib/capi/settings/setting';
import type { StringMap } from '@/lib/kube/object';
import { withMergePatch } from '@/lib/kube/patch';
import { blocker, type Finding } from '@/lib/plan/finding';
import { AFTER_JOIN_SCRIPT, STARTUP_SCRIPT } from '@/lib/capi/settings/boot-file';
import { isOwnFile } from './bootstrap/files';
import { NODE_CONFIG_NAMES, type NodeConfig, type NodeConfigName, type NodeFile } from './bootstrap/values';

export interface FormTarget extends BootTarget {
  format: 'cloud-config' | 'ignition';
}

export function formTargetOf(scope: Scope): FormTarget {
  return { ...bootTargetOf(scope), format: isIgnition(kubeadmConfigOf(scope)) ? 'ignition' : 'cloud-config' };
}

/** A place inside one part of the configuration, and the blocker there, if it has one. */
type Check = [path: Path, blocker: Finding | undefined | false];

const HOST = /^[a-z0-9]([a-z0-9.-]*[a-z0-9])?$|^[0-9a-f]*:[0-9a-f:.]+$/i;
const PUBLIC_KEY = /(^|\s)(ssh|ecdsa|sk)-[\w@.-]+ AAAA[A-Za-z0-9+/]{16,}={0,2}(\s|$)/;
const FULL_PATH = { Linux: /^(\/[^/\s]+)+$/, Windows: /^([a-z]:)?([\\/][^\\/\s]+)+$/i };

function blockerFor(problem: Pick<Finding, 'kind' | 'params'> | undefined): Finding | undefined {
  return problem && blocker(problem.kind, [], problem.params);
}

/** The faults that the edit brings and that stop a machine. The review warns of the others. */
function newFatal(before: Fault[], after: Fault[]): Fault[] {
  return differenceWith(after, before, isSameFault).filter((fault) => fault.fatal);
}

function templateFaults(text: string, { format }: FormTarget): Fault[] {
  return format === 'ignition' ? [] : jinjaFaults([{ path: [], text }]);
}

function checkPath(path: string, target: FormTarget): Finding | undefined {
  const [fault] = [...pathFaults(path, target), ...templateFaults(path, target)];
  if (fault) return blockerFor(fault);
  const isFull = FULL_PATH[target.os].test(path) && !path.split(/[\\/]/).includes('..');
  return isFull ? undefined : blocker('invalid/file-path', [], { os: target.os });
}

function checkFile(path: string, old: NodeFile | undefined, file: NodeFile, target: FormTarget): Check[] {
  const { content, permissions, owner } = file;
  const isMode = permissions === old?.permissions || /^(0?[0-7]{4})?$/.test(permissions);
  const isOwner = owner === old?.owner || /^([\w.-]+(:[\w.-]+)?)?$/.test(owner);
  const badContent = content ? blockerFor(checkFileSize(content)) : blocker('invalid/empty-file', [], {});
  return [
    [
      [path, 'path'],
      isOwnFile(path) ? blocker('invalid/reserved-file-path', [], {}) : !old && checkPath(path, target),
    ],
    [[path, 'permissions'], !isMode && blocker('invalid/file-mode', [], {})],
    [[path, 'owner'], !isOwner && blocker('invalid/file-owner', [], {})],
    [[path, 'content'], content !== old?.content && badContent],
  ];
}

function checkFlag(
  flag: string,
  old: string | undefined,
  value: string,
  target: FormTarget,
): Finding | undefined {
  if (old === undefined && !/^[a-z][a-z0-9-]*$/.test(flag)) return blocker('invalid/flag-name', [], {});
  if (SETTING_FLAGS.includes(flag)) return blocker('invalid/flag-has-field', [], { flag });
  const faultsOf = (text: string): Fault[] => [
    ...templateFaults(text, target),
    ...flagFaults(flag, text, target),
  ];
  return blockerFor(newFatal(old === undefined ? [] : faultsOf(old), faultsOf(value))[0]);
}

function checkScript(script: string, name: string, { os }: FormTarget): Check[] {
  const isForLinux = os === 'Windows' && script !== '';
  return [
    [[], blockerFor(isForLinux ? fatal('bootstrap/linux-script', { script: name }) : checkFileSize(script))],
  ];
}

function checkSshKey(key: string): Finding | false {
  if (key.includes('PRIVATE KEY')) return blocker('invalid/private-key', [], {});
  return (!PUBLIC_KEY.test(key) || /[\r\n]/.test(key)) && blocker('invalid/public-key', [], {});
}

function checkUser(user: string, old: string[] | undefined, keys: string[]): Check[] {
  const added = keys.filter((key) => !old?.includes(key));
  return [
    [
      [user, 'user'],
      !old && !/^(?!__)[a-z_][\w.-]{0,31}$/i.test(user) && blocker('invalid/login-name', [], {}),
    ],
    [[user, 'keys'], added.map(checkSshKey).find(Boolean)],
  ];
}

/** `flags` are the kubelet's other flags, which can complete a setting or clash with it. */
export function checkKubelet({ before, after, platform }: KubeletShift, flags: StringMap = {}): Finding[] {
  const withFlags = (config: Fields): Fields =>
    Object.entries(flags).reduce((all, flag) => withMergePatch(all, settingsOfFlag(...flag)), config);
  const faultsOf = (config: Fields): Fault[] => [
    ...settingFaults(config),
    ...combinationFaults(withFlags(config), platform),
  ];
  const problems = kubeletProblems(before, after, platform);
  if (problems.length > 0)
    return problems.map(({ path, message }) =>
      blocker('invalid', [], { problem: message }, { field: 'kubelet', path }),
    );
  return newFatal(faultsOf(before), faultsOf(after)).map(({ kind, params, path }) =>
    blocker(kind, [], params, { field: 'kubelet', path }),
  );
}

const RULES: Record<NodeConfigName, (before: NodeConfig, after: NodeConfig, target: FormTarget) => Check[]> =
  {
    files: (before, after, target) =>
      changedEntries(before.files, after.files).flatMap(([path, old, file]) =>
        file ? checkFile(path, old, file, target) : [],
      ),
    kubelet: (before, after) =>
      checkKubelet(
        { before: before.kubelet, after: after.kubelet, platform: 'kubeadm' },
        after.kubeletFlags,
      ).map((finding) => [finding.path ?? [], finding]),
    kubeletFlags: (before, after, target) =>
      changedEntries(before.kubeletFlags, after.kubeletFlags).map(([flag, old, value]) => [
        [flag],
        value !== undefined && checkFlag(flag, old, value, target),
      ]),
    startupScript: (_, after, target) => checkScript(after.startupScript, STARTUP_SCRIPT, target),
    afterJoinScript: (_, after, target) => checkScript(after.afterJoinScript, AFTER_JOIN_SCRIPT, target),
    ntpServers: (before, after) =>
      after.ntpServers.map((server) => [
        [],
        !before.ntpServers.includes(server) &&
          !HOST.test(server) &&
          blocker('invalid/ntp-server', [], { server }),
      ]),
    sshKeys: (before, after) =>
      changedEntries(before.sshKeys, after.sshKeys).flatMap(([user, old, keys]) =>
        keys ? checkUser(user, old, keys) : [],
      ),
    bootstrap: () => [],
  };

export function changedParts(before: NodeConfig, after: NodeConfig): NodeConfigName[] {
  return NODE_CONFIG_NAMES.filter((name) => !equal(before[name], after[name]));
}

export function checkNodeConfig(before: NodeConfig, after: NodeConfig, target: FormTarget): Finding[] {
  return changedParts(before, after).flatMap((field) =>
    RULES[field](before, after, target).flatMap(([path, finding]) =>
      finding ? { ...finding, field, path } : [],
    ),
  );
}
