import { changeSchema, type Change } from '@/lib/api/changes';
import { refOf } from '@/lib/kube/object';
import type { Stored } from '@/testing/admin-client';

interface Targets {
  /** A group of one machine, and its text in the YAML editor. */
  deployment: Stored;
  yaml: string;
  node: string;
  /** Of `storefront`, in the namespace `shop`. */
  pod: string;
}

/** One change of each kind. A new kind that needs another field fails here, so that none goes untried. */
export function everyChange({ deployment, yaml, node, pod }: Targets): Change[] {
  const { name } = deployment.metadata;
  const group = { name };
  const rule = {
    required: [[{ key: 'tier', operator: 'Exists' }]],
    preferred: [],
    replace: false,
    tolerations: [],
  };
  const kubelet = { selector: { a: 'b' }, kubelet: {}, autoSizingReserved: false };
  const fields = {
    ...{
      group,
      groups: [group],
      node,
      nodes: [node],
      machine: node,
      pool: 'worker',
      name: 'other',
      reason: 'A test',
      revision: 1,
      settings: {},
    },
    ...{
      origin: { source: name },
      templates: [{ kind: 'VSphereMachineTemplate', name }],
      namespace: 'shop',
      pod: { namespace: 'shop', name: pod },
    },
    ...{
      workload: { kind: 'Deployment', name: 'storefront' },
      manifests: [deployment],
      from: {},
      to: {},
    },
  };
  const edits: Record<string, object> = {
    'configure-group': { from: { replicas: 1 }, to: { replicas: 2 } },
    'configure-nodes': { from: { kubelet: {} }, to: { kubelet: { maxPods: 50 } } },
    'edit-node': { to: { labels: { a: 'b' } } },
    'edit-resource': {
      object: refOf(deployment),
      from: yaml,
      to: yaml.replace('replicas: 1', 'replicas: 2'),
    },
    'set-placement': { from: undefined, to: rule },
    'save-kubelet-config': { from: null, to: kubelet },
  };
  return changeSchema.options.map(({ shape: { type } }) =>
    changeSchema.parse({ ...fields, ...edits[type.value], type: type.value }),
  );
}
