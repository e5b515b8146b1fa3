/** What is kept of an applied change: a Kubernetes Event on each object that it wrote. */
import { LABEL } from '@/lib/capi/api';
import { isLocal, type ClusterRef } from '@/lib/cluster-ref';
import type { KubeObject } from '@/lib/kube/object';
import { nameList } from '@/lib/text';
import { describeWrite, subjectOf, type Plan, type Write } from './plan';

/** Its value is the change's ID. */
export const CHANGE_LABEL = 'nodedeck.dev/change';
export const USER_ANNOTATION = 'nodedeck.dev/user';

export interface Deed {
  id: string;
  user: string;
  cluster: ClusterRef;
  at: string;
  plan: Pick<Plan, 'title' | 'fields'>;
}

/** It names fields, never their values, which can hold a script or a file. */
export function changeEvent(write: Write, { id, user, cluster, at, plan }: Deed): KubeObject {
  const { apiVersion, kind, metadata } = subjectOf(write);
  const { name, namespace, uid } = metadata;
  const fields = nameList([...new Set(plan.fields.map(({ label }) => label))], 8);
  return {
    apiVersion: 'v1',
    kind: 'Event',
    metadata: {
      // From the change's ID, so that applying twice leaves one.
      name: `${name.slice(0, 150).replace(/[^a-z0-9]+$/, '')}.${kind.toLowerCase()}.${id}`,
      namespace: namespace ?? 'default',
      labels: {
        [CHANGE_LABEL]: id,
        ...(write.on === 'management' && !isLocal(cluster) && { [LABEL.cluster]: cluster.name }),
      },
      annotations: { [USER_ANNOTATION]: user },
    },
    involvedObject: { apiVersion, kind, name, namespace, uid },
    type: 'Normal',
    reason: 'Changed',
    action: describeWrite(write).split(' ')[0],
    message: `${plan.title}, by ${user}${fields && `: ${fields}`}`.slice(0, 1000),
    source: { component: 'nodedeck' },
    firstTimestamp: at,
    lastTimestamp: at,
    count: 1,
  };
}
