import { patchOf, type Patch } from '@/lib/plan/patch';
import type { Write } from '@/lib/plan/write';
import { refOf, type KubeObject } from '@/lib/kube/object';
import { clientOn } from '@/server/fleet/client';
import type { KubeClient } from '@/server/kube/api';
import type { PlanContext } from './planner';

export function clientFor({ session, cluster }: PlanContext, { on }: Pick<Write, 'on'>): KubeClient {
  return clientOn(session, cluster, on);
}

/** Makes the API server answer 409 if the object has changed since it was read. */
function guarded(patch: Patch, { metadata: { resourceVersion } }: KubeObject): Patch {
  if (patch.type === 'json') {
    return {
      type: 'json',
      body: [...patch.body, { op: 'add', path: '/metadata/resourceVersion', value: resourceVersion }],
    };
  }
  return {
    type: 'merge',
    body: { ...patch.body, metadata: { ...(patch.body.metadata as object), resourceVersion } },
  };
}

/** Sends one write. A dry run goes unguarded, since a status update in between is no reason to refuse it. */
export function send(
  client: KubeClient,
  { before, after, origins }: Write,
  dryRun = false,
): Promise<{ object?: KubeObject; warnings: string[] }> {
  if (before && after) {
    const patch = patchOf(before, after, origins);
    return client.patch(refOf(before), dryRun ? patch : guarded(patch, before), { dryRun });
  }
  if (before) return client.delete(refOf(before), before.metadata.uid ?? '', { dryRun });
  return after ? client.create(after, { dryRun }) : Promise.resolve({ warnings: [] });
}
