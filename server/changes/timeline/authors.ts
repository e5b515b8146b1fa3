/** Finds out who is behind a change. What cannot be read leaves the author unknown, and the change is recorded anyway. */
import { compact, maxBy, uniq } from 'es-toolkit';
import { stringAt, type Path } from '@/lib/base/path';
import { MACHINE } from '@/lib/capi/api';
import { healthChecksOf } from '@/lib/capi/health-check';
import type { Scope } from '@/lib/capi/settings/setting';
import { templateOf } from '@/lib/capi/settings/template';
import { CHANGE_LABEL, USER_ANNOTATION } from '@/lib/features/activity/change-event';
import { managerOf, OWN_MANAGER } from '@/lib/features/timeline/author';
import type { Author } from '@/lib/features/timeline/record';
import { EVENT, toEvent } from '@/lib/kube/event';
import { refOf, type KubeObject } from '@/lib/kube/object';
import type { KubeClient } from '@/server/kube/api';

/** An Event is written before the change, and clocks differ. */
const LEEWAY_MS = 30_000;

const userOf = (event: KubeObject | undefined): string | undefined =>
  event?.metadata.annotations?.[USER_ANNOTATION];
const involved = (event: KubeObject, field: string): string =>
  stringAt(event, ['involvedObject', field]) ?? '';
const timeOf = (event: KubeObject): number => Date.parse(toEvent(event).lastSeenAt ?? '');

/** Nodedeck's own, since the last look. */
export async function readChangeEvents(
  client: KubeClient,
  namespace: string,
  since: number,
): Promise<KubeObject[]> {
  const events = await client.list(EVENT, { namespace, labelSelector: CHANGE_LABEL }).catch(() => []);
  return events.filter((event) => timeOf(event) >= since - LEEWAY_MS && event.reason !== 'NotChanged');
}

export function deletersIn(events: KubeObject[]): Map<string, string> {
  const deletions = events.filter(
    (event) => involved(event, 'kind') === MACHINE.kind && event.action === 'delete',
  );
  return new Map(deletions.map((event) => [involved(event, 'name'), userOf(event) ?? '']));
}

export async function readAuthor(
  client: KubeClient,
  scope: Scope,
  events: KubeObject[],
  { since, changed }: { since: number; changed: Path[] },
): Promise<Author | undefined> {
  const { group } = scope;
  const watched = uniq(
    compact([group.home.object, group.object, templateOf(scope), ...healthChecksOf(scope)]),
  );
  // The watch keeps only the names of the managers.
  const objects = compact(
    await Promise.all(watched.map((object) => client.get(refOf(object)).catch(() => undefined))),
  );
  const manager = managerOf(objects, since - LEEWAY_MS, changed);
  if (manager && manager !== OWN_MANAGER) return { manager };
  const own = events.filter((event) =>
    watched.some(
      ({ kind, metadata }) => kind === involved(event, 'kind') && metadata.name === involved(event, 'name'),
    ),
  );
  const user = userOf(maxBy(own, timeOf));
  return (user ?? manager) ? { user, manager } : undefined;
}
