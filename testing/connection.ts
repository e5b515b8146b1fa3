// Support for tests of the connection and the store. All that it opens is closed when the test ends.
import { randomUUID } from 'node:crypto';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { onTestFinished } from 'vitest';
import { stringify } from 'yaml';
import { stringAt } from '@/lib/kube/path';
import { defineCrd } from '@/sandbox/crds/define';
import type { Caller } from '@/server/auth/caller';
import type { Connection } from '@/server/fleet/connection';
import { createFleet } from '@/server/fleet/fleet';
import type { Tuning } from '@/server/kube/tuning';
import type { Settings } from '@/server/settings';
import type { Watch } from '@/server/store/store';
import type { AdminClient } from '@/testing/admin-client';
import { startFaultProxy } from '@/testing/fault-proxy';
import { unique } from '@/testing/unique';

export const CALLER: Caller = { kind: 'launch-token' };
export const CONFIG_MAP = { group: '', kind: 'ConfigMap' };

const QUICK: Partial<Tuning> = { renewMs: 0, discoveryMs: 200, retryMs: 300, recheckMs: 300, signalMs: 0 };

export function openFleet(kubeconfig: string, overrides: Partial<Settings & Tuning> = {}) {
  const settings = { kubeconfigFiles: [kubeconfig], workloadContexts: {}, ...overrides };
  const fleet = createFleet(settings, { ...QUICK, ...overrides });
  onTestFinished(() => fleet.close());
  return fleet;
}

export async function openProxy(kubeconfig: string) {
  const proxy = await startFaultProxy(kubeconfig);
  onTestFinished(() => proxy.close());
  return proxy;
}

/** Returns a function that writes a file into a new folder and returns its path. */
export function scratchFolder() {
  const folder = mkdtempSync(path.join(tmpdir(), 'nodedeck-test-'));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return (name: string, content: string | Uint8Array) => {
    const file = path.join(folder, name);
    mkdirSync(path.dirname(file), { recursive: true });
    writeFileSync(file, content, { mode: 0o700 });
    return file;
  };
}

/** A kubeconfig whose context, cluster and user all have one name. */
export function kubeconfigOf(cluster: object, user: object, name = 'test') {
  return stringify({
    'current-context': name,
    clusters: [{ name, cluster }],
    users: [{ name, user }],
    contexts: [{ name, context: { cluster: name, user: name } }],
  });
}

export async function whoAmI({ api }: Connection) {
  const apiVersion = 'authentication.k8s.io/v1';
  const { body } = await api.as(CALLER).request({
    method: 'POST',
    path: `/apis/${apiVersion}/selfsubjectreviews`,
    body: { apiVersion, kind: 'SelfSubjectReview' },
  });
  return (body as { status: { userInfo: { username: string; groups: string[] } } }).status.userInfo;
}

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
  const kind = { group: `g${randomUUID().slice(0, 8)}.nodedeck.test`, kind: 'Widget' };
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
