import type { GroupKind, KubeObject } from './object';
import { numberAt, stringAt } from '@/lib/base/path';

export const EVENT: GroupKind = { group: '', kind: 'Event' };

export interface KubeEvent {
  uid: string;
  warning: boolean;
  reason: string;
  message: string;
  source?: string;
  count: number;
  lastSeenAt?: string;
}

/** Reads an Event whichever API wrote it: the scheduler uses the newer one, and the kubelet the older. */
export function toEvent(object: KubeObject): KubeEvent {
  const text = (...path: string[]): string | undefined => stringAt(object, path) || undefined;
  return {
    uid: object.metadata.uid ?? '',
    warning: text('type') === 'Warning',
    reason: text('reason') ?? '',
    message: text('message') ?? '',
    source: text('source', 'component') ?? text('reportingComponent'),
    count: numberAt(object, ['series', 'count']) ?? numberAt(object, ['count']) ?? 1,
    lastSeenAt:
      text('series', 'lastObservedTime') ??
      text('lastTimestamp') ??
      text('eventTime') ??
      object.metadata.creationTimestamp,
  };
}
