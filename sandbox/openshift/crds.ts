import { type Crd, defineCrd } from '@/sandbox/crds/define';
import { openObject } from '@/sandbox/crds/schema';
import { GROUP, KINDS } from '@/sandbox/openshift/api';

export function openshiftCrds(): Crd[] {
  return KINDS.map((kind) => {
    const crd = defineCrd({
      group: GROUP,
      kind,
      version: 'v1',
      spec: openObject(`A ${kind} of the Machine Config Operator.`),
    });
    const { categories, ...names } = crd.spec.names;
    return { ...crd, metadata: { name: crd.metadata.name }, spec: { ...crd.spec, names, scope: 'Cluster' } };
  });
}
