import type { Labels } from '@/sandbox/kube/object';

export interface Selector {
  matchLabels?: Labels;
  matchExpressions?: { key: string; operator: string; values?: string[] }[];
}

export function matches(selector: Selector | undefined, labels: Labels = {}): boolean {
  const holds = ({
    key,
    operator,
    values = [],
  }: NonNullable<Selector['matchExpressions']>[number]): boolean => {
    const value = labels[key];
    const listed = value !== undefined && values.includes(value);
    const verdicts = { In: listed, NotIn: !listed, Exists: key in labels, DoesNotExist: !(key in labels) };
    return verdicts[operator as keyof typeof verdicts] ?? false;
  };
  return (
    Object.entries(selector?.matchLabels ?? {}).every(([key, value]) => labels[key] === value) &&
    (selector?.matchExpressions ?? []).every(holds)
  );
}

export const isEmptySelector = (selector: Selector | undefined): boolean =>
  Object.keys(selector?.matchLabels ?? {}).length === 0 && !selector?.matchExpressions?.length;

export const describeLabels = (labels: Labels = {}): string =>
  Object.entries(labels)
    .map(([key, value]) => `${key}=${value}`)
    .sort()
    .join(',');
