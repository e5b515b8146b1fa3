import { describeWrite, type Finding, type Write } from '@/lib/changes/plan';
import { refusalFindings } from '@/lib/changes/refusal';
import type { DryRun } from '@/lib/changes/review';
import { isKubeError } from '@/server/kube/error';
import type { PlanContext } from './planner';
import { clientFor, send } from './send';

/** Answers that judge the write itself. Any other failure only means that it could not be judged. */
const VERDICTS = [400, 403, 404, 409, 413, 422];

export async function dryRun(
  writes: Write[],
  context: PlanContext,
): Promise<{ result: DryRun; refusals: Finding[] }> {
  const result: DryRun = { verdict: 'passed', warnings: [] };
  const refusals: Finding[][] = [];
  const skipped: string[] = [];
  for (const write of writes) {
    try {
      const { warnings } = await send(clientFor(context, write), write, true);
      result.warnings = [...new Set([...result.warnings, ...warnings])];
    } catch (error) {
      if (!isKubeError(error)) throw error;
      const { message, details } = error;
      if (!VERDICTS.includes(details.code ?? 0) || message.includes('does not support dry run')) {
        if (result.verdict !== 'refused') Object.assign(result, { verdict: 'unchecked', message });
        continue;
      }
      const findings = refusalFindings(write, { message, ...details });
      Object.assign(result, { verdict: 'refused', message: undefined });
      if (!write.independent) return { result, refusals: findings };
      refusals.push(findings);
      skipped.push(`Cannot ${describeWrite(write)}, and the others go on without it: ${message}`);
    }
  }
  if (refusals.length === writes.length) return { result, refusals: refusals.flat() };
  return { result: { ...result, warnings: [...result.warnings, ...skipped] }, refusals: [] };
}
