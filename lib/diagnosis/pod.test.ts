import { expect, test } from 'vitest';
import { toDiagnosisView } from '@/lib/features/diagnosis/diagnosis-view';
import type { KubeObject } from '@/lib/kube/object';
import { OUT_OF_SERVICE } from '@/lib/kube/out-of-service';
import { toPod } from '@/lib/kube/pod';
import { ago, condition, factsOf, node, pod } from '@/testing/diagnosis';
import { diagnosePod } from './pod';

const SILENT = { status: { conditions: [condition('Ready', 'Unknown', 'NodeStatusUnknown', 'Silent')] } };

function diagnoseOn(host: KubeObject, metadata: object = {}) {
  return diagnosePod(toPod(pod('db-0', { nodeName: 'web-1' }, { metadata })), factsOf([host])).map(
    toDiagnosisView,
  );
}

test('a pod on a Ready node has no diagnosis', () => {
  expect(diagnoseOn(node())).toEqual([]);
});

test('the deletion of a pod cannot be confirmed while its node is down', () => {
  expect(diagnoseOn(node(SILENT), { deletionTimestamp: ago(1) })).toMatchObject([
    {
      id: 'node-down:shop/db-0',
      kind: 'node-down/pod-terminating',
      cause: 'node-down',
      subjects: [{ kind: 'Node', name: 'web-1' }],
      summary: 'Its end cannot be confirmed. Node web-1 is not Ready: Silent',
      remedies: [{ kind: 'mark-out-of-service', change: { type: 'mark-out-of-service', node: 'web-1' } }],
    },
  ]);
});

test('a node that is out of service is not offered to be marked again', () => {
  expect(diagnoseOn(node({ ...SILENT, spec: { taints: [OUT_OF_SERVICE] } }))).toMatchObject([
    {
      kind: 'node-down',
      params: { outOfService: true },
      nextStep: expect.stringContaining('It is marked out of service'),
      remedies: [],
    },
  ]);
});

test('finalizers are named once the grace period is over', () => {
  const finalizers = ['example.com/a', 'example.com/b'];
  expect(diagnoseOn(node(), { deletionTimestamp: ago(-1), finalizers })).toEqual([]);
  expect(diagnoseOn(node(), { deletionTimestamp: ago(1), finalizers })).toMatchObject([
    {
      kind: 'finalizer',
      subjects: [{ kind: 'Pod', namespace: 'shop', name: 'db-0' }],
      params: { finalizers },
      summary: 'Its deletion is held by finalizers example.com/a and example.com/b',
      evidence: [{ lines: ['metadata.finalizers: example.com/a, example.com/b'] }],
      remedies: [{ kind: 'delete-pod', params: { removesFinalizers: true } }],
    },
  ]);
});
