import { listAt, stringAt, type Path } from '@/lib/base/path';

export interface Condition {
  type: string;
  status: string;
  reason?: string;
  message?: string;
  since?: string;
}

export function conditionsAt(object: unknown, path: Path = ['status', 'conditions']): Condition[] {
  return listAt(object, path).map((condition) => ({
    type: stringAt(condition, ['type']) ?? '',
    status: stringAt(condition, ['status']) ?? 'Unknown',
    reason: stringAt(condition, ['reason']),
    message: stringAt(condition, ['message']) || undefined,
    since: stringAt(condition, ['lastTransitionTime']),
  }));
}

export function findCondition(conditions: Condition[], type: string): Condition | undefined {
  return conditions.find((condition) => condition.type === type);
}
