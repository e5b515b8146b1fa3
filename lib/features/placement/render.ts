/** A workload's manifest with the terms that the cluster holds for it. */
import type { KubeObject } from '@/lib/kube/object';
import { objectSubject } from '@/lib/plan/subject';
import { ownOf, placed, sameTemplate, stillConverted, targetOf } from './place';
import { tooManyPairings } from './resolve';
import { NO_RULE, ruleForKind } from './rule';
import { namespaceRecordOf, readable, UNREADABLE, workloadRecordOf } from './stored';
import { describePairings, describeUnreadable } from './wording';
import { labelOf, toWorkload } from './workload';

/** Either may be missing before the first install. */
export interface Live {
  namespace?: KubeObject;
  workload?: KubeObject;
}

/** The annotation goes along, so that a second run, and the console, can tell the two levels apart. */
export function renderWorkload(manifest: KubeObject, live: Live): KubeObject {
  const workload = toWorkload(manifest);
  const namespaceRecord = live.namespace && namespaceRecordOf(live.namespace);
  const liveRecord = live.workload && workloadRecordOf(live.workload);
  if (live.namespace && namespaceRecord === UNREADABLE)
    throw new Error(describeUnreadable([objectSubject(live.namespace)]));
  if (liveRecord === UNREADABLE || workload.record === UNREADABLE)
    throw new Error(describeUnreadable([objectSubject(manifest)]));

  const rule = ruleForKind(readable(namespaceRecord)?.scheduling ?? NO_RULE, workload.kind);
  const own = liveRecord && !liveRecord.adopted ? liveRecord : ownOf(workload);
  const { scheduling, adopted } = own;
  const tooMany = tooManyPairings(rule, scheduling);
  if (tooMany) throw new Error(`${labelOf(workload)}: ${describePairings(tooMany)}`);
  const target = targetOf(workload, rule, { scheduling, adopted, converted: stillConverted(own) });
  return adopted && !workload.record && sameTemplate(workload, target) ? manifest : placed(manifest, target);
}
