// Objects and kinds for tests of the watch store.
import { stringAt } from '@/lib/base/path';
import { defineCrd } from '@/sandbox/crds/define';
import type { Watch } from '@/server/store/store';
import type { AdminClient } from '@/testing/admin-client';
import { unique } from '@/testing/unique';

export const CONFIG_MAP = { group: '', kind: 'ConfigMap' };

/** A new namespace, and ways to fill it with ConfigMaps that hold one `value`. */
export async function scratchNamespace(admin: AdminClient) {
  const namespace = unique('scratch');
  await admin.create({ apiVersion: 'v1', kind: 'Namespace', metadata: { name: namespace } });
  return {
    namespace,
    add: (name: string, value = 'a') =>
      admin.create({ apiVersion: 'v1', kind: 'ConfigMap', metadata: { name, namespace }, data: { value } }),
    change: (name: string, patch: object) => admin.patch('v1', 'ConfigMap', name, patch, { namespace }),
    remove: (name: string) => admin.delete('v1', 'ConfigMap', name, namespace),
  };
}

export const CONFIG_MAPS: Watch<{ name: string; namespace?: string; value?: string }, 'namespace' | 'value'> =
  {
    id: 'config-maps',
    kind: CONFIG_MAP,
    project: (object) => ({
      name: object.metadata.name,
      namespace: object.metadata.namespace,
      value: stringAt(object, ['data', 'value']),
    }),
    indexes: { namespace: (item) => item.namespace, value: (item) => item.value },
  };

/** A kind in an API group of its own, and its CRD with the given versions served. */
export function scratchKind() {
  const kind = { group: `${unique('group')}.nodedeck.test`, kind: 'Widget' };
  const crd = (...served: string[]) => {
    const spec = { type: 'object', properties: { size: { type: 'integer' } } } as const;
    const base = defineCrd({ ...kind, version: 'v1beta1', spec });
    const versions = base.spec.versions.flatMap((version) =>
      ['v1beta1', 'v1beta2'].map((name) => {
        return { ...version, name, served: served.includes(name), storage: name === 'v1beta1' };
      }),
    );
    const metadata = { name: base.metadata.name };
    const { categories, ...names } = base.spec.names;
    return { ...base, metadata, spec: { ...base.spec, names, versions } };
  };
  return { kind, crd };
}
