/** A workload's manifest with the terms that the cluster holds for it. */
import type { KubeObject } from '@/lib/kube/object';
import { ownOf, placed, sameTemplate, targetOf } from './place';
import { pairingProblem } from './resolve';
import { NO_RULE } from './rule';
import { namespaceRecordOf, UNREADABLE, unreadableNotice, workloadRecordOf } from './stored';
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
  if (namespaceRecord === UNREADABLE)
    throw new Error(unreadableNotice(`namespace ${live.namespace?.metadata.name}`));
  if (liveRecord === UNREADABLE || workload.record === UNREADABLE)
    throw new Error(unreadableNotice(labelOf(workload)));

  const rule = namespaceRecord?.scheduling ?? NO_RULE;
  const { scheduling, adopted, converted } = liveRecord && !liveRecord.adopted ? liveRecord : ownOf(workload);
  const problem = pairingProblem(rule, scheduling);
  if (problem) throw new Error(`${labelOf(workload)}: ${problem}`);
  const target = targetOf(workload, rule, { scheduling, adopted, converted });
  return adopted && !workload.record && sameTemplate(workload, target) ? manifest : placed(manifest, target);
}
