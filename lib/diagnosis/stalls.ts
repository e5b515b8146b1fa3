/** Which groups are stalled, each with one cause, for where there is no room for a whole diagnosis. */
import type { Group } from '@/lib/capi/group';
import { groupProgressOf } from '@/lib/capi/progress';
import { diagnoseCluster } from './cluster';
import { causeOf, groupKey, type Cause } from './diagnosis';
import type { DiagnosisInput } from './input';
import { describeDiagnosis } from './wording';
import { describeStall } from './wording/group';

export interface Stall {
  cause: Cause;
  summary: string;
}

export function stallsOf(input: DiagnosisInput): Map<Group, Stall> {
  const { groups, objects, now } = input;
  const diagnoses = diagnoseCluster(input);
  const stalls = new Map<Group, Stall>();
  for (const group of groups) {
    const own = diagnoses.filter((each) => groupKey(each.group) === groupKey(group));
    const { stalledForMs } = groupProgressOf({ group, objects }, input, now);
    const worst = own.find(({ stalled }) => stalled) ?? (stalledForMs ? own[0] : undefined);
    if (worst) stalls.set(group, { cause: causeOf(worst), summary: describeDiagnosis(worst).summary });
    else if (stalledForMs) stalls.set(group, { cause: 'unknown', summary: describeStall(stalledForMs) });
  }
  return stalls;
}
