import type { Finding, Write } from '@/lib/changes/plan';
import { neededTemplateWarnings } from '@/lib/history/needed-templates';
import { CONFIG_MAP, HISTORY } from '@/lib/history/record';
import type { Session } from '@/server/auth/session';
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
    const message = `Not checked: whether an earlier revision needs a template that goes. ${error.message}`;
    return [{ kind: 'revisions-unchecked', message }];
  }
}
