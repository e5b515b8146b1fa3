import { openObject, refuseEmpty, type Schema } from '@/sandbox/crds/schema';
import type { KubeObject } from '@/sandbox/kube/object';
import type { Setup } from '@/sandbox/scenarios';

export type ApiVersion = Setup['apiVersion'];

export const GROUPS = {
  core: 'cluster.x-k8s.io',
  bootstrap: 'bootstrap.cluster.x-k8s.io',
  controlPlane: 'controlplane.cluster.x-k8s.io',
  infrastructure: 'infrastructure.cluster.x-k8s.io',
};

export interface CrdVersion {
  name: string;
  served: boolean;
  storage: boolean;
  schema?: { openAPIV3Schema: Schema };
  subresources?: { status?: object; scale?: object };
  additionalPrinterColumns?: object[];
}

export interface Crd extends KubeObject {
  spec: {
    group: string;
    scope: string;
    names: { kind: string; plural: string; shortNames?: string[]; categories?: string[] };
    versions: CrdVersion[];
  };
}

interface Definition {
  group: string;
  kind: string;
  version: string;
  spec: Schema;
  shortName?: string;
  scalable?: boolean;
  /** For `kubectl get`: a JSONPath for each heading. */
  columns?: Record<string, string>;
}

const SCALE = {
  specReplicasPath: '.spec.replicas',
  statusReplicasPath: '.status.replicas',
  labelSelectorPath: '.status.selector',
};

export function defineCrd({ group, kind, version, spec, shortName, scalable, columns }: Definition): Crd {
  const plural = kind.toLowerCase() + (kind.endsWith('s') ? 'es' : 's');
  const contract = version === 'v1beta2' ? 'v1beta2' : 'v1beta1';
  const properties = {
    apiVersion: { type: 'string' },
    kind: { type: 'string' },
    metadata: { type: 'object' },
    spec: version === 'v1beta2' ? refuseEmpty(spec) : spec,
    status: openObject('What the controller last observed.'),
  };
  return {
    apiVersion: 'apiextensions.k8s.io/v1',
    kind: 'CustomResourceDefinition',
    metadata: { name: `${plural}.${group}`, labels: { [`${GROUPS.core}/${contract}`]: version } },
    spec: {
      group,
      scope: 'Namespaced',
      names: { kind, plural, shortNames: shortName ? [shortName] : undefined, categories: ['cluster-api'] },
      versions: [
        {
          name: version,
          served: true,
          storage: true,
          schema: { openAPIV3Schema: { type: 'object', description: spec.description, properties } },
          subresources: { status: {}, scale: scalable ? SCALE : undefined },
          additionalPrinterColumns: [
            ...Object.entries(columns ?? {}).map(([name, jsonPath]) => ({ name, jsonPath, type: 'string' })),
            { name: 'Age', jsonPath: '.metadata.creationTimestamp', type: 'date' },
          ],
        },
      ],
    },
  };
}
