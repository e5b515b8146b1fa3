/** A cluster's recent changes, beside what Cluster API has reported. */
import { CORE_GROUP, LABEL } from '@/lib/capi/api';
import { CHANGE_LABEL, USER_ANNOTATION } from '@/lib/changes/audit';
import { toEvent, type KubeEvent } from '@/lib/kube/event';
import { inDomain } from '@/lib/kube/names';
import type { KubeObject } from '@/lib/kube/object';
import { stringAt } from '@/lib/kube/path';
import type { Listing } from '@/lib/listing';

export interface ActivityRow extends KubeEvent {
  /** Who made the change; null for an event of Cluster API. */
  user: string | null;
  /** As "Kind name". */
  objects: string[];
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

/** One row for each change, however many objects it wrote. */
export function toActivity(events: KubeObject[]): ActivityRow[] {
  const rows = new Map<string, ActivityRow>();
  for (const event of events) {
    const { labels, annotations, uid = '' } = event.metadata;
    const id = labels?.[CHANGE_LABEL] ?? uid;
    const object = ['kind', 'name'].map((field) => stringAt(event, ['involvedObject', field])).join(' ');
    const objects = [...new Set([...(rows.get(id)?.objects ?? []), object])];
    rows.set(id, { ...toEvent(event), uid: id, user: annotations?.[USER_ANNOTATION] ?? null, objects });
  }
  return [...rows.values()];
}
