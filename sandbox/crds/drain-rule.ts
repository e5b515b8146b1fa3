import { type ApiVersion, type Crd, defineCrd, GROUPS } from '@/sandbox/crds/define';
import { selector } from '@/sandbox/crds/parts';
import * as s from '@/sandbox/crds/schema';

const entries = (description: string, properties: s.Properties): s.Schema =>
  s.list(
    description,
    { ...s.object('Both selectors must match.', properties), minProperties: 1 },
    { minItems: 1 },
  );

export function drainRuleCrd(version: ApiVersion): Crd {
  const drain = {
    behavior: s.choice('What happens to the pods.', ['Drain', 'Skip', 'WaitCompleted']),
    order: s.integer('Pods with a lower order are drained first.'),
  };
  return defineCrd({
    group: GROUPS.core,
    version,
    kind: 'MachineDrainRule',
    columns: { Behavior: '.spec.drain.behavior', Order: '.spec.drain.order' },
    spec: s.object(
      'Says how a drain treats some pods.',
      {
        drain: s.object('How the pods are drained.', drain, ['behavior']),
        machines: entries('The machines that it is for. Unset means all.', {
          selector,
          clusterSelector: selector,
        }),
        pods: entries('The pods that it is for. Unset means all.', { selector, namespaceSelector: selector }),
      },
      ['drain'],
    ),
  });
}
