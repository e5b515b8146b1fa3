import type { Group } from '@/lib/capi/group';
import { groupProgressOf } from '@/lib/capi/progress';
import { stallsOf, type Stall } from '@/lib/diagnosis/stalls';
import type { Session } from '@/server/fleet/session';
import { readManagementInput } from './diagnosis-input';
import type { ClusterView } from './management';

/** From the management cluster alone. A cluster at rest costs no further read. */
export async function readStalls(session: Session, view: ClusterView): Promise<Map<Group, Stall>> {
  const { groups, objects, machines } = view;
  const isAtRest =
    !machines?.some(({ unsettled }) => unsettled) &&
    groups.every((group) => !groupProgressOf({ group, objects }, { machines }, Date.now()).activity);
  return isAtRest ? new Map() : stallsOf(await readManagementInput(session, view));
}
