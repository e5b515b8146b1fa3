import { type KubeObject, timestamp } from '@/sandbox/kube/object';
import type { Store } from '@/sandbox/kube/store';

interface EventDetails {
  type: 'Normal' | 'Warning';
  reason: string;
  message: string;
  source: { component: string; host?: string };
  count?: number;
}

export async function recordEvent(store: Store, about: KubeObject, happening: EventDetails): Promise<void> {
  const {
    apiVersion,
    kind,
    metadata: { name, namespace, uid },
  } = about;
  await store.client.create({
    apiVersion: 'v1',
    kind: 'Event',
    metadata: { name: `${name}.${Date.now().toString(16)}`, namespace },
    involvedObject: { apiVersion, kind, name, namespace, uid },
    count: 1,
    firstTimestamp: timestamp(),
    lastTimestamp: timestamp(),
    ...happening,
  });
}
