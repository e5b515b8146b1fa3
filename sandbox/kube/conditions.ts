import { timestamp } from '@/sandbox/kube/object';

export interface Condition {
  type: string;
  status: string;
  reason?: string;
  message?: string;
  severity?: string;
  lastTransitionTime?: string;
  lastHeartbeatTime?: string;
  observedGeneration?: number;
}

export interface HasConditions {
  status?: { conditions?: Condition[] };
}

/** `holds` is undefined for Unknown. */
export function condition(type: string, holds: boolean | undefined, reason: string, message = ''): Condition {
  return { type, status: holds === undefined ? 'Unknown' : holds ? 'True' : 'False', reason, message };
}

/** A condition that is True while something goes on, with the reasons X and NotX. */
export const activity = (type: string, going: boolean, message = ''): Condition =>
  condition(type, going, going ? type : `Not${type}`, going ? message : '');

export const conditionOf = (object: HasConditions | undefined, type: string): Condition | undefined =>
  object?.status?.conditions?.find((candidate) => candidate.type === type);

export const isTrue = (object: HasConditions | undefined, type: string): boolean =>
  conditionOf(object, type)?.status === 'True';

export const isFalse = (object: HasConditions | undefined, type: string): boolean =>
  conditionOf(object, type)?.status === 'False';

/** Keeps the order, the conditions that others wrote, and the time of each whose status has not changed. */
export function mergeConditions(current: Condition[] | undefined, updates: Condition[]): Condition[] {
  const merged = new Map(current?.map((old) => [old.type, old]));
  for (const update of updates) {
    const old = merged.get(update.type);
    const since = old?.status === update.status ? old.lastTransitionTime : undefined;
    merged.set(update.type, { lastTransitionTime: since ?? timestamp(), ...update });
  }
  return [...merged.values()];
}
