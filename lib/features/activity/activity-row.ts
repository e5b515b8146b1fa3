/** A cluster's recent changes, beside what Cluster API has reported. */
import { sortBy, uniqBy } from 'es-toolkit';
import { CORE_GROUP, LABEL } from '@/lib/capi/api';
import { CHANGE_LABEL, USER_ANNOTATION, type ChangeStage } from './change-event';
import { describeChangeEvent, describeClusterApiEvent } from './sentences';
import { toEvent, type KubeEvent } from '@/lib/kube/event';
import { inDomain } from '@/lib/kube/names';
import { splitApiVersion, type KubeObject, type ObjectRef } from '@/lib/kube/object';
import { stringAt } from '@/lib/base/path';
import type { Listing } from '@/lib/kube/listing';

export interface ActivityRow extends KubeEvent {
  /** Who made the change; null for an event of Cluster API. */
  user: string | null;
  /** The message, in sentences. */
  summary: string;
  /** As "Kind name". */
  objects: string[];
  refs: ObjectRef[];
}

export interface ActivityListing extends Listing<ActivityRow> {
  /** The time of the oldest entry that the cluster still has. */
  reachesBackTo: string | null;
}

/** `stems` are the names of the objects of each cluster in the namespace, which their machines' names start with. */
export function concernsCluster(event: KubeObject, cluster: string, stems: Map<string, string>): boolean {
  const { labels = {} } = event.metadata;
  if (labels[CHANGE_LABEL]) return labels[LABEL.cluster] === cluster;
  if (!inDomain(stringAt(event, ['involvedObject', 'apiVersion']) ?? '', CORE_GROUP)) return false;
  const name = stringAt(event, ['involvedObject', 'name']) ?? '';
  const [longest] = [...stems.keys()]
    .filter((stem) => name === stem || name.startsWith(`${stem}-`))
    .sort((a, b) => b.length - a.length);
  return longest ? stems.get(longest) === cluster : new Set(stems.values()).size === 1;
}

/** A change's result outranks its attempts, and an attempt's end its start. */
function inOrderOfOutcome(events: KubeObject[]): KubeObject[] {
  const is = (stage: ChangeStage) => (event: KubeObject) => Number(stringAt(event, ['reason']) === stage);
  return sortBy(events, [is('Changed'), (event) => toEvent(event).lastSeenAt, is('NotChanged')]);
}

/** One row for each change, however many objects it wrote. */
export function toActivity(events: KubeObject[]): ActivityRow[] {
  const rows = new Map<string, ActivityRow>();
  for (const event of inOrderOfOutcome(events)) {
    const { labels, annotations, uid = '' } = event.metadata;
    const id = labels?.[CHANGE_LABEL] ?? uid;
    const involved = (field: string): string => stringAt(event, ['involvedObject', field]) ?? '';
    const ref = {
      ...splitApiVersion(involved('apiVersion')),
      kind: involved('kind'),
      name: involved('name'),
      namespace: involved('namespace') || undefined,
    };
    const refs = uniqBy([...(rows.get(id)?.refs ?? []), ref], ({ kind, name }) => `${kind} ${name}`);
    const user = annotations?.[USER_ANNOTATION] ?? null;
    const row = toEvent(event);
    const summary = user
      ? describeChangeEvent(
          row.message,
          row.reason,
          user,
          refs.map(({ name }) => name),
        )
      : describeClusterApiEvent(row.message, row.reason, ref.name);
    rows.set(id, {
      ...row,
      uid: id,
      user,
      summary,
      objects: refs.map(({ kind, name }) => `${kind} ${name}`),
      refs,
    });
  }
  return [...rows.values()];
}
