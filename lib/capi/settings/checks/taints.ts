import { inDomain, labelKeyProblem, labelValueProblem } from '@/lib/kube/names';
import { formatTaint, type Taint } from '@/lib/kube/taints';
import { badSyntax, broken, type SettingProblem } from './problem';

export const MAX_TAINTS = 64;

const RESERVED_KEYS = [
  'node.cluster.x-k8s.io/uninitialized',
  'node.cluster.x-k8s.io/outdated-revision',
  'node-role.kubernetes.io/master',
  'node-role.kubernetes.io/control-plane',
];

export function isReservedTaint(key: string): boolean {
  if (key === 'node.kubernetes.io/out-of-service') return false;
  return (
    RESERVED_KEYS.includes(key) ||
    key.startsWith('node.kubernetes.io/') ||
    inDomain(key, 'node.cloudprovider.kubernetes.io')
  );
}

export function checkTaintKey(key: string): SettingProblem | undefined {
  if (!key) return broken('invalid/no-taint-key', {});
  return isReservedTaint(key)
    ? broken('invalid/reserved-taint-key', { key })
    : badSyntax(labelKeyProblem(key));
}

/** Judges only what is new, so that a list that already repeats a key can be kept. */
export function checkTaints({
  before,
  after,
}: {
  before: Taint[];
  after: Taint[];
}): SettingProblem | undefined {
  if (after.length > MAX_TAINTS)
    return broken('invalid/too-many-taints', { most: MAX_TAINTS, excess: after.length - MAX_TAINTS });
  const uses = (list: Taint[], key: string): number => list.filter((taint) => taint.key === key).length;
  const known = before.map(formatTaint);
  return after
    .filter((taint) => !known.includes(formatTaint(taint)))
    .map(({ key, value = '' }) =>
      uses(after, key) > Math.max(1, uses(before, key))
        ? broken('invalid/repeated-taint-key', { key })
        : (checkTaintKey(key) ?? badSyntax(labelValueProblem(value))),
    )
    .find(Boolean);
}
