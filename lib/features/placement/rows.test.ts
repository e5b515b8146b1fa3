import { describe, expect, it } from 'vitest';
import { toPod } from '@/lib/kube/pod';
import { toDemands } from '@/lib/kube/demands';
import { affinityOf, has, is, manifestOf, podSpecOf, requiring } from '@/testing/placement-rules';
import { blameFor } from './blame';
import { pinsFor, type PinnableGroup } from './pin';
import { ownOf, placed, targetOf } from './place';
import { rolloutOf } from './progress';
import { toWorkloadRow } from './rows';
import { toWorkload } from './workload';

const [shop, ssd] = [is('tier', 'shop'), is('disk', 'ssd')];

function underShop(podSpec: object) {
  const object = manifestOf('Deployment', 'web', podSpec);
  return placed(object, targetOf(toWorkload(object), requiring([shop])));
}

it.each([
  [[{ disk: 'ssd' }], 'alone', ['namespace tier=shop']],
  [[{ tier: 'shop' }], 'alone', ['workload disk=ssd']],
  [[{ tier: 'shop' }, { disk: 'ssd' }], 'together', ['namespace tier=shop', 'workload disk=ssd']],
  [[{ tier: 'shop', disk: 'ssd' }], 'other', ['namespace tier=shop', 'workload disk=ssd']],
])('with the nodes %j, blames the right level', (labels, verdict, terms) => {
  const object = underShop(affinityOf([ssd]));
  const nodes = (labels as Record<string, string>[]).map((each) => ({ name: 'node', labels: each }));
  const blame = blameFor(toWorkload(object), toDemands(podSpecOf(object)), nodes);
  expect([blame.verdict, blame.terms.map(({ source, term }) => `${source} ${term}`)]).toEqual([
    verdict,
    terms,
  ]);
});

it("takes a chart's new terms as the workload's own, but never the namespace's from an edit by hand", () => {
  const workload = toWorkload(underShop(affinityOf([ssd])));
  const ownAfter = (...required: (typeof ssd)[][]) =>
    ownOf({ ...workload, affinity: { required, preferred: [] } }).scheduling.required;
  expect(ownAfter([has('gpu')])).toEqual([[has('gpu')]]);
  expect(ownAfter([shop, ssd, has('gpu')])).toEqual([[ssd]]);
  expect(ownAfter()).toEqual([[ssd]]);
});

describe('progress', () => {
  const NOW = Date.parse('2025-01-01T01:00:00Z');
  function progress(kind: string, status: object, { spec = {}, waitingSince = '' } = {}) {
    const object = {
      ...manifestOf(kind, 'web', {}, spec),
      metadata: { name: 'web', generation: 2 },
      status: { observedGeneration: 2, ...status },
    };
    const ownerReferences = [{ apiVersion: 'apps/v1', kind, name: 'web', uid: '1', controller: true }];
    const pod = toPod({
      apiVersion: 'v1',
      kind: 'Pod',
      metadata: { name: 'web-0', creationTimestamp: waitingSince, ownerReferences },
      status: { phase: 'Pending' },
    });
    const workload = { ...toWorkload(object), namespace: 'shop', rollout: rolloutOf(object) };
    return toWorkloadRow(workload, { unscheduled: waitingSince ? [pod] : [], now: NOW }, []).progress;
  }

  it('gives a StatefulSet, which has no deadline, ten minutes', () => {
    expect(progress('StatefulSet', {}, { waitingSince: '2025-01-01T00:51:00Z' })).toBe('pending');
    expect(progress('StatefulSet', {}, { waitingSince: '2025-01-01T00:49:00Z' })).toBe('failed');
  });

  it('does not hold the last deadline against a Deployment that has just been changed', () => {
    const conditions = [{ type: 'Progressing', status: 'False', reason: 'ProgressDeadlineExceeded' }];
    expect(progress('Deployment', { conditions })).toBe('failed');
    expect(progress('Deployment', { conditions, observedGeneration: 1 })).toBe('restarting');
  });

  it('is not done while old pods are left, and says when nothing will replace them', () => {
    expect(progress('Deployment', { replicas: 2, updatedReplicas: 1 })).toBe('restarting');
    expect(progress('Deployment', { replicas: 1, updatedReplicas: 1 })).toBe('settled');
    expect(
      progress(
        'DaemonSet',
        { desiredNumberScheduled: 2 },
        { spec: { updateStrategy: { type: 'OnDelete' } } },
      ),
    ).toBe('waiting');
  });
});

describe('pinning', () => {
  const group = (name: string, parts: Partial<PinnableGroup>): PinnableGroup => ({
    name,
    labels: {},
    taints: [],
    joinTaints: [],
    nodes: [],
    ...parts,
  });

  it('tells groups apart by their labels, and says where it cannot', () => {
    const pins = pinsFor([
      group('default', { labels: { worker: '' } }),
      group('twin', { labels: { worker: '', id: '{{ ds.meta_data.id }}' } }),
      group('gpu', { labels: { worker: '', pool: 'gpu' } }),
      group('bare', {}),
    ]);
    const notGpu = [has('worker'), { ...is('pool', 'gpu'), operator: 'NotIn' }];
    expect(pins.map(({ term, alsoMatches }) => [term, alsoMatches])).toEqual([
      [notGpu, ['twin']],
      [notGpu, ['default']],
      [[is('pool', 'gpu')], []],
      [[], []],
    ]);
  });

  it('tolerates the taints that stay, and not those of a starting or cordoned node', () => {
    const taint = (key: string) => ({ key, effect: 'NoSchedule' as const });
    const nodes = [
      { name: 'a', labels: {}, taints: [taint('gpu'), taint('node.kubernetes.io/unschedulable')] },
    ];
    const [pin] = pinsFor([group('gpu', { joinTaints: [taint('gpu'), taint('agent-not-ready')], nodes })]);
    expect(pin?.tolerations).toEqual([{ key: 'gpu', operator: 'Exists', effect: 'NoSchedule' }]);
  });
});
