// Terms, rules and workloads in few words.
import { NO_RULE, type Rule } from '@/lib/features/placement/rule';
import type { Requirement } from '@/lib/kube/node-terms';
import type { Json } from '@/testing/admin-client';

export const is = (key: string, ...values: string[]): Requirement => ({ key, operator: 'In', values });
export const has = (key: string): Requirement => ({ key, operator: 'Exists' });
export const rule = (parts: Partial<Rule>): Rule => ({ ...NO_RULE, ...parts });
export const requiring = (...required: Rule['required']) => rule({ required });

export const REQUIRED = 'requiredDuringSchedulingIgnoredDuringExecution';
export const PREFERRED = 'preferredDuringSchedulingIgnoredDuringExecution';

/** The part of a pod's spec that asks for one of these terms. */
export const affinityOf = (...terms: Requirement[][]) => ({
  affinity: {
    nodeAffinity: {
      [REQUIRED]: { nodeSelectorTerms: terms.map((matchExpressions) => ({ matchExpressions })) },
    },
  },
});

export const podSpecOf = (object: Json) => (object.spec.jobTemplate ?? object).spec.template.spec;

export const termsOf = (object: Json) =>
  podSpecOf(object).affinity?.nodeAffinity?.[REQUIRED]?.nodeSelectorTerms.map(
    (term: Json) => term.matchExpressions,
  );

export const PASSWORD = 'not-for-the-browser';

export function manifestOf(kind: string, name: string, podSpec: object = {}, spec: object = {}) {
  const containers = [{ name: 'app', image: 'app:1', env: [{ name: 'PASSWORD', value: PASSWORD }] }];
  const template = {
    metadata: { labels: { app: name } },
    spec: {
      containers,
      terminationGracePeriodSeconds: 0,
      ...(kind === 'CronJob' && { restartPolicy: 'Never' }),
      ...podSpec,
    },
  };
  const own =
    kind === 'CronJob'
      ? { schedule: '0 0 1 1 *', jobTemplate: { spec: { template } } }
      : { selector: { matchLabels: { app: name } }, template };
  return {
    apiVersion: kind === 'CronJob' ? 'batch/v1' : 'apps/v1',
    kind,
    metadata: { name },
    spec: { ...own, ...spec },
  };
}
