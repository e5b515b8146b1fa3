/** What is kept of a change: a Kubernetes Event before its first write, and one on each object that it wrote. */
import { compact, uniq } from 'es-toolkit';
import { LABEL } from '@/lib/capi/api';
import { isLocal, type ClusterRef } from '@/lib/kube/cluster-ref';
import type { KubeObject } from '@/lib/kube/object';
import { nameList } from '@/lib/base/text';
import type { FieldChange } from '@/lib/plan/proposal';
import { targetOf, verbOf, type Write } from '@/lib/plan/write';
import { formatChangedValue, type ChangedValue } from './changed-values';

/** Its value is the change's ID. */
export const CHANGE_LABEL = 'nodedeck.dev/change';
export const USER_ANNOTATION = 'nodedeck.dev/user';

/** In characters, so that an Event has room for the rest. */
export const LONGEST_REASON = 200;

export interface AppliedChange {
  id: string;
  user: string;
  cluster: ClusterRef;
  at: string;
  title: string;
  fields: FieldChange[];
  /** As the operator typed it in the review. */
  reason?: string;
  values?: ChangedValue[];
}

/** An Event's `reason`. Where a change has only the first, Nodedeck ended before it could record the outcome. */
export type ChangeStage = 'ChangeStarted' | 'NotChanged' | 'Changed';

export const LEADS: Record<ChangeStage, string> = {
  ChangeStarted: 'Started: ',
  NotChanged: 'Not applied: ',
  Changed: '',
};

export const byline = (user: string): string => `, by ${user}`;

function messageOf({ user, title, fields, reason, values = [] }: AppliedChange): string {
  const labels = nameList(uniq(fields.map(({ label }) => label)), 8);
  return compact([
    `${title}${byline(user)}${labels && `: ${labels}`}`,
    reason && `Reason: ${reason}`,
    values.map(formatChangedValue).join(', '),
  ]).join('. ');
}

export function changeEvent(write: Write, change: AppliedChange, stage: ChangeStage = 'Changed'): KubeObject {
  const { id, user, cluster, at } = change;
  const { apiVersion, kind, metadata } = targetOf(write);
  const { name, namespace, uid } = metadata;
  // Applying twice leaves one Event of the result, while each attempt has its own start.
  const suffix = stage === 'Changed' ? id : `${id}.${stage.toLowerCase()}.${Date.parse(at)}`;
  return {
    apiVersion: 'v1',
    kind: 'Event',
    metadata: {
      name: `${name.slice(0, 150).replace(/[^a-z0-9]+$/, '')}.${kind.toLowerCase()}.${suffix}`,
      namespace: namespace ?? 'default',
      labels: {
        [CHANGE_LABEL]: id,
        ...(write.on === 'management' && !isLocal(cluster) && { [LABEL.cluster]: cluster.name }),
      },
      annotations: { [USER_ANNOTATION]: user },
    },
    involvedObject: { apiVersion, kind, name, namespace, uid },
    type: 'Normal',
    reason: stage,
    action: verbOf(write),
    message: (LEADS[stage] + messageOf(change)).slice(0, 1000),
    source: { component: 'nodedeck' },
    firstTimestamp: at,
    lastTimestamp: at,
    count: 1,
  };
}
