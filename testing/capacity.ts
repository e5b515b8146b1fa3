import { runAtOnce } from '@/lib/base/steps';
import { toMachine } from '@/lib/capi/machine';
import { groupsIn } from '@/lib/capi/snapshot';
import { conduct, emptyStudy } from '@/lib/features/capacity/study';
import type { WorkloadView } from '@/lib/foresight/workload-view';
import { CLUSTER_REF } from './foresight/groups';
import { viewOf } from './foresight/review';
import { objectsOf, type Scenario } from './foresight/scenario';

export function studyOf(scenario: Omit<Scenario, 'change'>) {
  const { management, machines, workload } = objectsOf({ ...scenario, change: {} });
  const cluster = {
    groups: groupsIn(CLUSTER_REF, management),
    objects: management,
    machines: machines.map(toMachine),
  };
  const study = emptyStudy();
  runAtOnce(conduct(study, viewOf(scenario, workload) as WorkloadView, cluster));
  return study;
}
