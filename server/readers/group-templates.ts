/** The machine and bootstrap templates of a namespace, read afresh. */
import { earlierTemplates } from '@/lib/features/history/earlier-templates';
import { HISTORY } from '@/lib/features/history/record';
import { CONFIG_MAP } from '@/lib/kube/config-map';
import type { KubeObject } from '@/lib/kube/object';
import type { Session } from '@/server/fleet/session';
import { noneIfForbidden } from '@/server/kube/error';
import { groupTemplateKinds } from './template-kinds';

export async function listGroupTemplates(session: Session, namespace: string): Promise<KubeObject[]> {
  const client = session.fleet.management.api.as(session.caller);
  const kinds = await groupTemplateKinds(session);
  const lists = kinds.map((kind) => client.list(kind, { namespace }).catch(noneIfForbidden));
  return (await Promise.all(lists)).flat();
}

/** The templates that only this MachineDeployment is known to have used. */
export async function readEarlierTemplates(session: Session, owner: KubeObject): Promise<KubeObject[]> {
  const { namespace = '' } = owner.metadata;
  const client = session.fleet.management.api.as(session.caller);
  return Promise.all([
    listGroupTemplates(session, namespace),
    client.list(CONFIG_MAP, { namespace, labelSelector: HISTORY.key }),
  ]).then(([templates, records]) => earlierTemplates(owner, templates, records), noneIfForbidden);
}
