import { expect, test } from 'vitest';
import type { GroupKind, KubeObject } from '@/lib/kube/object';
import type { Store } from '@/server/store/store';
import { CALLER, openFleet, openProxy } from '@/testing/connection';
import { sharedSandbox } from '@/testing/sandbox';
import { CONFIG_MAP, scratchKind, scratchNamespace } from '@/testing/store';

const RBAC = 'rbac.authorization.k8s.io';
const MACHINE = { group: 'cluster.x-k8s.io', kind: 'Machine' };
const may = (verbs: string[], resource: string, group = '') => [
  { apiGroups: [group], resources: [resource], verbs },
];

function looker(store: Store, kind: GroupKind) {
  const watch = { id: kind.kind, kind, project: ({ metadata }: KubeObject) => metadata.name };
  return async () => {
    const collection = await store.read(CALLER, watch);
    return { ...collection.state, names: collection.all().sort() };
  };
}

/** Lets a user read ConfigMaps. Returns the way to revoke that. */
async function allow(username: string, namespace?: string) {
  const { management: admin } = await sharedSandbox();
  const name = `${username}-${namespace ?? 'everywhere'}`;
  const common = { apiVersion: `${RBAC}/v1`, metadata: { name, namespace } };
  const kind = namespace ? 'Role' : 'ClusterRole';
  await admin.create({ ...common, kind, rules: may(['list', 'watch'], 'configmaps') });
  const subjects = [{ kind: 'User', name: username }];
  await admin.create({ ...common, kind: `${kind}Binding`, roleRef: { kind, name }, subjects });
  return () => admin.delete(common.apiVersion, `${kind}Binding`, name, namespace);
}

test('a user of one namespace and no CRDs sees that part, and learns which right is missing', async () => {
  const sandbox = await sharedSandbox();
  const { namespace } = await scratchNamespace(sandbox.management);
  const { kind, crd } = scratchKind();
  await sandbox.installCrd(crd('v1beta1'));
  for (const metadata of [{ name: 'mine', namespace }, { name: 'theirs' }]) {
    await sandbox.management.create({ apiVersion: `${kind.group}/v1beta1`, kind: kind.kind, metadata });
  }
  const rules = may(['list', 'watch'], 'widgets', kind.group);
  const { kubeconfig } = await sandbox.createIdentity({ namespace, rules });
  const { store } = openFleet(kubeconfig).management;
  await expect.poll(looker(store, kind)).toEqual({
    status: 'partial',
    reason: `No permission to list widgets.${kind.group} in all namespaces. Showing those in ${namespace}.`,
    names: ['mine'],
  });
  const forbidden = (what: string) => ({
    status: 'forbidden',
    reason: `No permission to list ${what}.`,
    names: [],
  });
  await expect.poll(looker(store, { group: '', kind: 'Node' })).toEqual(forbidden('nodes'));
  await expect.poll(looker(store, CONFIG_MAP)).toEqual(forbidden('configmaps'));
});

test("--namespace limits Cluster API's kinds, and no others", async () => {
  const { kubeconfigs, cluster } = await sharedSandbox();
  const proxy = await openProxy(kubeconfigs.management);
  const { store } = openFleet(proxy.kubeconfig, { namespace: cluster.namespace }).management;
  for (const kind of [MACHINE, CONFIG_MAP])
    await expect.poll(looker(store, kind)).toMatchObject({ status: 'live' });
  await expect
    .poll(() =>
      proxy
        .openWatches()
        .map(({ path }) => path)
        .sort(),
    )
    .toEqual([
      '/api/v1/configmaps',
      `/apis/cluster.x-k8s.io/v1beta2/namespaces/${cluster.namespace}/machines`,
    ]);
});

test('follows rights that are granted and revoked, namespace by namespace', async () => {
  const sandbox = await sharedSandbox();
  const [first, second] = [
    await scratchNamespace(sandbox.management),
    await scratchNamespace(sandbox.management),
  ];
  await Promise.all([first.add('first'), second.add('second')]);
  const { kubeconfig, username } = await sandbox.createIdentity({ rules: may(['list'], 'namespaces') });
  const look = looker(openFleet(kubeconfig, { watchSeconds: 1 }).management.store, CONFIG_MAP);
  await expect.poll(look).toMatchObject({ status: 'forbidden' });

  const revokeFirst = await allow(username, first.namespace);
  await expect.poll(look).toMatchObject({ status: 'partial', names: ['first'] });
  const revokeSecond = await allow(username, second.namespace);
  await expect.poll(look).toMatchObject({ status: 'partial', names: ['first', 'second'] });
  await revokeFirst();
  await second.add('third');
  await expect.poll(look).toMatchObject({ status: 'partial', names: ['second', 'third'] });

  const revokeAll = await allow(username);
  await expect.poll(look).toEqual({ status: 'live', names: expect.arrayContaining(['first', 'second']) });
  await Promise.all([revokeSecond(), revokeAll()]);
  await expect.poll(look).toMatchObject({ status: 'forbidden', names: [] });
});

test('polls where it may list but not watch, and says so', async () => {
  const sandbox = await sharedSandbox();
  const { namespace, add } = await scratchNamespace(sandbox.management);
  const { kubeconfig } = await sandbox.createIdentity({ namespace, rules: may(['list'], 'configmaps') });
  const look = looker(openFleet(kubeconfig).management.store, CONFIG_MAP);
  const state = {
    status: 'stale',
    since: expect.any(String),
    reason: 'No permission to watch configmaps, so changes show late.',
  };
  await expect.poll(look).toEqual({ ...state, names: [] });
  await add('later');
  await expect.poll(look).toEqual({ ...state, names: ['later'] });
});
