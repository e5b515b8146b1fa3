/** A bootstrap configuration in the words of its form. Contents stay out: they are in the diff. */
import { dequal as equal } from 'dequal';
import type { NodeConfig, NodeConfigName, NodeFile } from './bootstrap/values';
import { differences } from '@/lib/base/differences';
import { type Merged } from '@/lib/plan/merge';
import type { Conflict } from '@/lib/plan/plan';
import type { FieldChange } from '@/lib/plan/proposal';
import { formatPath } from '@/lib/base/path';
import { plainValue } from '@/lib/base/plain-value';
import { describeKubelet } from './kubelet-describe';
import { count } from '@/lib/base/text';
import { changedEntries } from '@/lib/base/collections';

const NOT_SET = 'not set';

const lines = (text: string): string => (text ? count(text.trimEnd().split('\n').length, 'line') : NOT_SET);

function fileText({ content, permissions, owner }: NodeFile): string {
  return [content === null ? 'kept elsewhere' : lines(content), permissions, owner]
    .filter(Boolean)
    .join(', ');
}

function change<Value>(
  label: string,
  before: Value | undefined,
  after: Value | undefined,
  text: (value: Value) => string,
): FieldChange[] {
  if (equal(before, after)) return [];
  const [old, next] = [before, after].map((value) => (value === undefined ? NOT_SET : text(value)));
  return [{ label, before: old ?? '', after: `${next}${old === next ? ' (edited)' : ''}` }];
}

function entries<Value>(
  noun: string,
  before: Record<string, Value>,
  after: Record<string, Value>,
  text: (value: Value) => string,
): FieldChange[] {
  return changedEntries(before, after).flatMap(([key, old, next]) =>
    change(`${noun} ${key}`, old, next, text),
  );
}

export function describeNodeConfig(before: NodeConfig, after: NodeConfig): FieldChange[] {
  return [
    ...describeKubelet({ before: before.kubelet, after: after.kubelet, platform: 'kubeadm' }),
    ...entries('Kubelet flag', before.kubeletFlags, after.kubeletFlags, plainValue),
    ...entries('File', before.files, after.files, fileText),
    ...change('Start-up script', before.startupScript, after.startupScript, lines),
    ...change('Start-up script after join', before.afterJoinScript, after.afterJoinScript, lines),
    ...change('NTP servers', before.ntpServers, after.ntpServers, (servers) => servers.join(', ') || NOT_SET),
    ...entries('SSH keys of', before.sshKeys, after.sshKeys, (keys) => count(keys.length, 'key')),
    ...differences(before.bootstrap, after.bootstrap).flatMap((each) =>
      change(formatPath(each.path), each.before, each.after, plainValue),
    ),
  ];
}

export function describeConflicts(
  part: NodeConfigName | '',
  conflicts: Merged<unknown>['conflicts'],
): Conflict[] {
  return conflicts.map(({ path, opened, mine, theirs }) => ({
    label: formatPath(part && part !== 'kubelet' ? [part, ...path] : path),
    opened: plainValue(opened),
    theirs: plainValue(theirs),
    mine: plainValue(mine),
  }));
}
