import { describe, expect, test } from 'vitest';
import { toDiagnosisView } from '@/lib/features/diagnosis/diagnosis-view';
import type { KubeObject } from '@/lib/kube/object';
import { toPod } from '@/lib/kube/pod';
import {
  ago,
  asking,
  diagnose,
  factsOf,
  group,
  JOINED,
  machine,
  node,
  pod,
  template,
} from '@/testing/diagnosis';
import { backoffsIn } from './autoscaler-status';
import type { DiagnosisInput } from './input';
import { candidateOf, fitIn } from './group-fit';
import { diagnosePod } from './pod';
import { describeFitReason } from './wording/fit';

function fit(spec: object, objects: KubeObject[], overrides?: Partial<DiagnosisInput>) {
  const input = factsOf(objects, overrides);
  const [verdict] = input.groups.map((each) => fitIn(candidateOf(each, input), toPod(pod('p', spec))));
  return { ...verdict, sentences: verdict?.reasons.map(describeFitReason) };
}

const running = (name: string, cpu: string, patch = {}) =>
  pod(name, { nodeName: 'web-1', ...asking({ cpu }) }, patch);
const FULL = [machine(JOINED), node(), running('big', '1500m')];
const SMALL = template('web', { numCPUs: 2, memoryMiB: 8192 });

describe('a group with nodes', () => {
  test('has room now, on a new node, or never', () => {
    expect(fit(asking({ cpu: '500m' }), FULL)).toMatchObject({ fits: true, room: 'now', reasons: [] });
    expect(fit(asking({ cpu: '1' }), FULL)).toMatchObject({
      fits: true,
      room: 'new-node',
      reasons: [{ kind: 'closest-node', misfits: [{ kind: 'resource', name: 'cpu' }] }],
      sentences: ['Needs 1 CPU, with only 0.5 free'],
    });
    expect(fit(asking({ cpu: '3' }), FULL)).toMatchObject({
      fits: false,
      reasons: [{ kind: 'closest-node' }, { kind: 'closest-node', onNewNode: true }],
      sentences: ['Needs 3 CPU, with only 0.5 free', 'On a new node, needs 3 CPU, with only 2 free'],
    });
  });

  test("a new node carries the DaemonSets' pods, but not a peer's cordon", () => {
    const daemon = running('agent', '1500m', {
      metadata: { ownerReferences: [{ kind: 'DaemonSet', controller: true }] },
    });
    expect(fit(asking({ cpu: '1' }), [machine(JOINED), node(), daemon])).toMatchObject({ fits: false });
    const cordoned = node({
      spec: {
        unschedulable: true,
        taints: [{ key: 'node.kubernetes.io/unschedulable', effect: 'NoSchedule' }],
      },
    });
    expect(fit({}, [machine(JOINED), cordoned])).toMatchObject({
      room: 'new-node',
      reasons: [{ misfits: [{ kind: 'cordon' }] }],
      sentences: ['Is kept out by a cordon'],
    });
  });

  test('is not said to have room while its pods are not known', () => {
    expect(fit(asking({ cpu: '1' }), FULL, { podsOn: undefined })).toMatchObject({
      fits: null,
      reasons: [{ kind: 'room-unknown' }],
    });
  });
});

describe('an empty group', () => {
  const taints = [{ key: 'gpu', effect: 'NoSchedule', propagation: 'Always' }];
  const gpu = group({
    spec: { template: { metadata: { labels: { 'node-role.kubernetes.io/gpu': '' } }, spec: { taints } } },
  });
  const tolerations = [{ key: 'gpu', operator: 'Exists' }];
  const term = (key: string) => ({
    tolerations,
    affinity: {
      nodeAffinity: {
        requiredDuringSchedulingIgnoredDuringExecution: {
          nodeSelectorTerms: [{ matchExpressions: [{ key, operator: 'Exists' }] }],
        },
      },
    },
  });

  test.each([
    [{}, false, /^Does not tolerate gpu:NoSchedule$/],
    [term('node-role.kubernetes.io/gpu'), true, /^$/],
    [term('disk'), false, /^Needs a node with disk/],
    [{ tolerations, ...asking({ memory: '9Gi' }) }, false, /^Needs 9 GiB memory, with only 7.9 GiB free$/],
    [{ tolerations, ...asking({ 'nvidia.com/gpu': '1' }) }, false, /nvidia.com\/gpu, with none free/],
    [term('topology.kubernetes.io/zone'), null, /^Too little is known/],
  ])('is judged by its settings: %j', (spec, fits, reason) => {
    const verdict = fit(spec, [gpu, SMALL]);
    expect([verdict.fits, verdict.sentences?.join()]).toEqual([fits, expect.stringMatching(reason)]);
  });

  test("of unknown size is not judged, unless the autoscaler's annotations give one", () => {
    const prefix = 'capacity.cluster-autoscaler.kubernetes.io';
    const hinted = group({
      metadata: { annotations: { [`${prefix}/cpu`]: '4', [`${prefix}/memory`]: '8Gi' } },
    });
    expect(fit(asking({ cpu: '3' }), [])).toMatchObject({ fits: null });
    expect(fit(asking({ cpu: '3' }), [hinted])).toMatchObject({ fits: true });
  });
});

describe('the autoscaler', () => {
  const upTo = (max: number, replicas: number, name?: string) => {
    const prefix = 'cluster.x-k8s.io/cluster-api-autoscaler-node-group';
    return group(
      {
        metadata: { annotations: { [`${prefix}-min-size`]: '0', [`${prefix}-max-size`]: `${max}` } },
        spec: { replicas },
      },
      name,
    );
  };
  const waiting = pod('p', asking({ cpu: '1' }));

  test('is at its maximum only when that is what keeps a pod waiting', () => {
    expect(diagnose([upTo(1, 1), ...FULL, waiting])).toMatchObject([
      {
        kind: 'autoscaler-maximum',
        params: { max: 1, waitingPods: 1 },
        summary: 'The autoscaler is at its maximum of 1 node, with 1 pod waiting for another',
      },
    ]);
    expect(diagnose([upTo(2, 1), ...FULL, waiting])).toEqual([]);
    expect(diagnose([upTo(1, 1), ...FULL, pod('p', asking({ cpu: '64' }))])).toEqual([]);
    const spare = [upTo(3, 0, 'spare'), template('spare', { numCPUs: 2, memoryMiB: 8192 })];
    expect(diagnose([upTo(1, 1), ...FULL, waiting, ...spare])).toEqual([]);
  });

  test.each([
    [group(), 'manual', 'Add a node to web.'],
    [upTo(1, 1), 'at-maximum', 'The autoscaler is at its maximum for web: raise it.'],
    [upTo(2, 1), 'autoscaled', 'A new node of web would take it, and the autoscaler may add one.'],
  ])("decides a Pending pod's next step", (web, growth, nextStep) => {
    expect(diagnosePod(toPod(waiting), factsOf([web, ...FULL])).map(toDiagnosisView)).toMatchObject([
      {
        kind: 'unschedulable',
        params: { groups: [{ name: 'web', growth }] },
        cause: 'unschedulable',
        nextStep,
        since: ago(600),
      },
    ]);
  });

  test.each([
    [
      'YAML',
      'nodeGroups:\n- name: MachineDeployment/fleet/calm\n  scaleUp:\n    status: NoActivity\n- name: MachineDeployment/fleet/web\n  scaleUp:\n    status: Backoff\n    lastTransitionTime: "2026-03-01T11:56:00.25Z"\n',
    ],
    [
      'the text of releases before 1.30',
      'Cluster-autoscaler status at 2026-03-01 12:00:00 +0000 UTC:\nNodeGroups:\n  Name:        MachineDeployment/fleet/calm\n  ScaleUp:     NoActivity (ready=1)\n\n  Name:        MachineDeployment/fleet/web\n  ScaleUp:     Backoff (ready=0)\n               LastProbeTime:      2026-03-01 12:00:00.1 +0000 UTC m=+9.1\n               LastTransitionTime: 2026-03-01 12:56:00.25 +0100 CET m=+1.1\n',
    ],
  ])('reports a back-off in %s', (_, status) => {
    const found = backoffsIn({ data: { status } }, 'workload').map(({ group, since }) => [
      group,
      Date.parse(since ?? ''),
    ]);
    expect(found).toEqual([['MachineDeployment/fleet/web', Date.parse(ago(4)) + 250]]);
  });
});

test('a Pending pod that fits by all that is checked gets no invented cause', () => {
  const claiming = toPod(
    pod('p', { volumes: [{ name: 'data', persistentVolumeClaim: { claimName: 'data' } }] }),
  );
  expect(diagnosePod(claiming, factsOf(FULL, { storage: {} })).map(toDiagnosisView)).toMatchObject([
    {
      kind: 'unknown/pending-pod',
      params: { unchecked: ['volumes'] },
      cause: 'unknown',
      nextStep: expect.stringContaining('does not check volumes'),
    },
  ]);
});
