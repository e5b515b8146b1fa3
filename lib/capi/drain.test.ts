import { describe, expect, it } from 'vitest';
import { toPod } from '@/lib/kube/pod';
import { DEFAULT_DRAIN_POLICY, DRAIN_LABEL, drainDecider, toDrainRule } from './drain';

const rule = (name, drain, selectors = {}) =>
  toDrainRule({
    apiVersion: 'cluster.x-k8s.io/v1beta2',
    kind: 'MachineDrainRule',
    metadata: { name, namespace: 'default' },
    spec: { drain, ...selectors },
  });
const having = (labels) => ({ matchLabels: labels });
const ownedBy = (name) => ({
  ownerReferences: [{ apiVersion: 'apps/v1', kind: 'DaemonSet', name, uid: name, controller: true }],
});
const labelled = (value) => ({ labels: { [DRAIN_LABEL]: value } });
const SKIP = { behavior: 'Skip' };
const DELETED = { deletionTimestamp: '2026-01-01T00:00:00Z' };

function decide({ metadata = {}, phase = 'Running', rules = [], ready = 'True' }) {
  const pod = toPod({
    apiVersion: 'v1',
    kind: 'Pod',
    metadata: { name: 'diskd-a', namespace: 'storage', labels: { app: 'diskd' }, ...metadata },
    status: { phase },
  });
  const machine = { labels: { pool: 'db' }, node: { conditions: [{ type: 'Ready', status: ready }] } };
  const { behavior, order, reason } = drainDecider(machine, {
    ...DEFAULT_DRAIN_POLICY,
    rules,
    clusterLabels: { stage: 'prod' },
    namespaceLabels: (namespace) => ({ team: namespace }),
    hasDaemonSet: (name) => name === 'agent',
  })(pod);
  return [behavior, order, reason.kind === 'rule' ? reason.rule : reason.kind];
}

describe('what a drain does with a pod', () => {
  it.each([
    ['a pod without a controller', {}, ['Drain', 0, 'default']],
    ["a DaemonSet's pod", { metadata: ownedBy('agent') }, ['Skip', 0, 'daemon-set']],
    ['one whose DaemonSet is gone', { metadata: ownedBy('gone') }, ['Drain', 0, 'default']],
    ['one that has ended', { metadata: ownedBy('agent'), phase: 'Failed' }, ['Drain', 0, 'default']],
    [
      'a static pod',
      { metadata: { annotations: { 'kubernetes.io/config.mirror': '' } } },
      ['Skip', 0, 'mirror'],
    ],
    [
      'a deleted pod on a node that is not ready',
      { metadata: DELETED, ready: 'False' },
      ['Drain', 0, 'default'],
    ],
    [
      'a deleted pod on an unreachable node',
      { metadata: { ...DELETED, ...labelled('wait-completed') }, ready: 'Unknown' },
      ['Skip', 0, 'deleted-on-unreachable-node'],
    ],
    ['the label in capitals', { metadata: labelled('SKIP') }, ['Skip', 0, 'label']],
    ['the label without its hyphen', { metadata: labelled('WaitCompleted') }, ['WaitCompleted', 0, 'label']],
    [
      'the label on a pod that has ended',
      { metadata: labelled('wait-completed'), phase: 'Succeeded' },
      ['WaitCompleted', 0, 'label'],
    ],
    [
      'an unknown value of the label',
      { metadata: labelled('no'), rules: [rule('a', SKIP)] },
      ['Skip', 0, 'a'],
    ],
    [
      'the label before a rule',
      { metadata: labelled('wait-completed'), rules: [rule('a', SKIP)] },
      ['WaitCompleted', 0, 'label'],
    ],
    [
      'a DaemonSet before a rule',
      { metadata: ownedBy('agent'), rules: [rule('a', { behavior: 'Drain' })] },
      ['Skip', 0, 'daemon-set'],
    ],
    [
      'the first rule by name, digit by digit',
      { rules: [rule('rule-2', SKIP), rule('rule-10', { behavior: 'Drain', order: -5 })] },
      ['Drain', -5, 'rule-10'],
    ],
    [
      'a rule that waits, whatever order it states',
      { rules: [rule('a', { behavior: 'WaitCompleted', order: 3 })] },
      ['WaitCompleted', 0, 'a'],
    ],
  ])('%s', (_, facts, expected) => {
    expect(decide(facts)).toEqual(expected);
  });

  it.each([
    [{ machines: [], pods: [{}] }, true],
    [{ machines: [{ selector: having({ pool: 'db' }), clusterSelector: having({ stage: 'prod' }) }] }, true],
    [{ machines: [{ selector: having({ pool: 'db' }), clusterSelector: having({ stage: 'dev' }) }] }, false],
    [{ machines: [{ selector: having({ pool: 'web' }) }, { selector: having({ pool: 'db' }) }] }, true],
    [{ machines: [{ selector: having({ app: 'diskd' }) }] }, false],
    [
      { pods: [{ selector: having({ app: 'diskd' }), namespaceSelector: having({ team: 'storage' }) }] },
      true,
    ],
    [{ pods: [{ selector: having({ app: 'diskd' }), namespaceSelector: having({ team: 'shop' }) }] }, false],
    [{ pods: [{ selector: having({ app: 'api' }) }, { namespaceSelector: {} }] }, true],
  ])('a rule with %j applies: %s', (selectors, applies) => {
    expect(decide({ rules: [rule('a', SKIP, selectors)] })[0]).toBe(applies ? 'Skip' : 'Drain');
  });
});
