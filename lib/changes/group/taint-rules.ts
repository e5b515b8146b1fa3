import { z } from 'zod';
import { PROPAGATIONS, type GroupTaint } from '@/lib/capi/settings/values';
import { inDomain, labelKeyProblem, labelValueProblem } from '@/lib/kube/names';
import { formatTaint, parseTaint, TAINT_EFFECTS, type Taint } from '@/lib/kube/taints';
import { cleanInput, unquoted } from '@/lib/text';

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

export function taintKeyProblem(key: string): string | undefined {
  if (!key) return 'Give a key, such as dedicated.';
  if (isReservedTaint(key)) return `${key} is reserved for Kubernetes and Cluster API. Choose another key.`;
  return labelKeyProblem(key);
}

/** Judges only what is new, so that a list that already repeats a key can be kept. */
export function taintListProblem(before: Taint[], after: Taint[]): string | undefined {
  if (after.length > MAX_TAINTS)
    return `A group can have at most ${MAX_TAINTS} taints. Remove ${after.length - MAX_TAINTS}.`;
  const uses = (list: Taint[], key: string): number => list.filter((taint) => taint.key === key).length;
  const known = before.map(formatTaint);
  return after
    .filter((taint) => !known.includes(formatTaint(taint)))
    .map(({ key, value = '' }) => {
      const repeats = uses(after, key) > Math.max(1, uses(before, key));
      return repeats
        ? `${key} occurs twice. Keep one of them.`
        : (taintKeyProblem(key) ?? labelValueProblem(value));
    })
    .find(Boolean);
}

/** One taint as it is typed. A whole `key=value:Effect` in the key's field fills the others. */
export function readTaint({ key, effect, ...typed }: Required<Taint>): Taint {
  const { value, ...taint } = {
    key: cleanInput(key),
    value: unquoted(typed.value),
    effect,
    ...parseTaint(key),
  };
  return value ? { ...taint, value } : taint;
}

export const typedTaintSchema = z
  .object({
    key: z.string(),
    value: z.string(),
    effect: z.enum(TAINT_EFFECTS),
    propagation: z.enum(PROPAGATIONS),
  })
  .transform((typed, context): GroupTaint => {
    const taint = readTaint(typed);
    const problems = { key: taintKeyProblem(taint.key), value: labelValueProblem(taint.value ?? '') };
    for (const [field, message] of Object.entries(problems))
      if (message) context.addIssue({ code: 'custom', path: [field], message });
    return { ...taint, propagation: typed.propagation };
  });
