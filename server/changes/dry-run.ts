import type { DryRun } from '@/lib/api/review';
import { warning, type Finding } from '@/lib/plan/finding';
import { refusalFindings } from '@/lib/plan/refusal';
import { objectSubject } from '@/lib/plan/subject';
import { targetOf, verbOf, type Write } from '@/lib/plan/write';
import { isKubeError } from '@/server/kube/error';
import type { PlanContext } from './planner';
import { clientFor, send } from './send';

/** Answers that judge the write itself. Any other failure only means that it could not be judged. */
const VERDICTS = [400, 403, 404, 409, 413, 422];

export async function dryRun(writes: Write[], context: PlanContext): Promise<DryRun> {
  const messages = new Set<string>();
  const refusals: Finding[][] = [];
  const skipped: Finding[] = [];
  let failure: string | undefined;
  const warnings = (): Finding[] =>
    [...messages].map((message) => warning('api-server/warning', [], { message }));

  for (const write of writes) {
    try {
      const answer = await send(clientFor(context, write), write, true);
      for (const message of answer.warnings) messages.add(message);
    } catch (error) {
      if (!isKubeError(error)) throw error;
      const { message, details } = error;
      if (!VERDICTS.includes(details.code ?? 0) || message.includes('does not support dry run')) {
        failure = message;
        continue;
      }
      const findings = refusalFindings(write, { message, ...details });
      if (!write.independent) return { verdict: 'refused', findings: [...findings, ...warnings()] };
      refusals.push(findings);
      skipped.push(
        warning('api-server/skipped-write', [objectSubject(targetOf(write))], {
          verb: verbOf(write),
          message,
        }),
      );
    }
  }
  if (refusals.length === writes.length) return { verdict: 'refused', findings: refusals.flat() };
  if (refusals.length > 0) return { verdict: 'refused', findings: [...warnings(), ...skipped] };
  return { verdict: failure ? 'unchecked' : 'passed', failure, findings: warnings() };
}
