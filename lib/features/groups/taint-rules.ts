import { z } from 'zod';
import { cleanInput, unquoted } from '@/lib/base/text';
import { checkTaintKey } from '@/lib/capi/settings/checks/taints';
import { describeSettingProblem } from '@/lib/capi/settings/checks/wording';
import { PROPAGATIONS, type GroupTaint } from '@/lib/capi/settings/value-types';
import { labelValueProblem } from '@/lib/kube/names';
import { parseTaint, TAINT_EFFECTS, type Taint } from '@/lib/kube/taints';

export { isReservedTaint, MAX_TAINTS } from '@/lib/capi/settings/checks/taints';

/** For the field in which a key is typed. */
export function taintKeyProblem(key: string): string | undefined {
  const problem = checkTaintKey(key);
  return problem && describeSettingProblem(problem);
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
