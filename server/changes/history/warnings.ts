import { CONFIG_MAP } from '@/lib/kube/config-map';
import { warning, type Finding } from '@/lib/plan/finding';
import { objectSubject } from '@/lib/plan/subject';
import type { Write } from '@/lib/plan/write';
import { neededTemplateWarnings } from '@/lib/features/history/needed-templates';
import { HISTORY } from '@/lib/features/history/record';
import type { Session } from '@/server/fleet/session';
import { isKubeError } from '@/server/kube/error';

/** Warns when the writes delete a template that a recorded revision needs. */
export async function revisionWarnings({ fleet, caller }: Session, writes: Write[]): Promise<Finding[]> {
  const deleted = writes.flatMap(({ on, before, after }) =>
    on === 'management' && before && !after ? before : [],
  );
  const templates = deleted.filter(({ kind }) => /(Machine|Config)Template$/.test(kind));
  const namespaces = new Set(templates.flatMap(({ metadata }) => metadata.namespace ?? []));
  const client = fleet.management.api.as(caller);
  try {
    const records = await Promise.all(
      [...namespaces].map((namespace) => client.list(CONFIG_MAP, { namespace, labelSelector: HISTORY.key })),
    );
    return neededTemplateWarnings(deleted, records.flat());
  } catch (error) {
    if (!isKubeError(error)) throw error;
    return [warning('revisions-unchecked', templates.map(objectSubject), { message: error.message })];
  }
}
