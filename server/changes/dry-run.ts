import type { Finding, Write } from '@/lib/changes/plan';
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
  for (const write of writes) {
    try {
      const { warnings } = await send(clientFor(context, write), write, true);
      result.warnings = [...new Set([...result.warnings, ...warnings])];
    } catch (error) {
      if (!isKubeError(error)) throw error;
      const { message, details } = error;
      if (VERDICTS.includes(details.code ?? 0) && !message.includes('does not support dry run')) {
        return {
          result: { ...result, verdict: 'refused' },
          refusals: refusalFindings(write, { message, ...details }),
        };
      }
      Object.assign(result, { verdict: 'unchecked', message });
    }
  }
  return { result, refusals: [] };
}
