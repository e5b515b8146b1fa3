import { existsSync } from 'node:fs';
import { beforeAll, expect, test } from 'vitest';
import { LOCAL_CLUSTER } from '@/lib/kube/cluster-ref';
import { base64, renderKubeconfig } from '@/sandbox/kube/kubeconfig';
import { CALLER, kubeconfigOf, openFleet, openProxy } from '@/testing/connection';
import { scratchFolder, whoAmI } from '@/testing/connection';
import type { Identity } from '@/testing/identities';
import { sharedSandbox, type TestSandbox } from '@/testing/sandbox';
import { CONFIG_MAP, CONFIG_MAPS, scratchNamespace } from '@/testing/store';
import type { Connection } from './connection';

let sandbox: TestSandbox;
let guest: Identity;

beforeAll(async () => {
  sandbox = await sharedSandbox();
  const rules = [{ apiGroups: [''], resources: ['configmaps'], verbs: ['get', 'list', 'watch'] }];
  guest = await sandbox.createIdentity({ cluster: 'production', kind: 'User', rules });
});

const stateOf = async ({ store }: Connection) => (await store.read(CALLER, CONFIG_MAPS)).state;

/** A cluster in a new namespace, and a way to set its Secret. */
async function newCluster() {
  const { namespace } = await scratchNamespace(sandbox.management);
  const metadata = { namespace, name: 'edge-kubeconfig' };
  const setSecret = async (kubeconfig: string) => {
    await sandbox.management.delete('v1', 'Secret', metadata.name, namespace);
    await sandbox.management.create({
      apiVersion: 'v1',
      kind: 'Secret',
      metadata,
      data: { value: base64(kubeconfig) },
    });
  };
  return { cluster: { namespace, name: 'edge' }, setSecret };
}

test('contacts nobody until asked, and is its own local cluster', async () => {
  const proxy = await openProxy(sandbox.kubeconfigs.management);
  const fleet = openFleet(proxy.kubeconfig);
  expect(fleet.workload(LOCAL_CLUSTER)).toBe(fleet.management);
  expect(fleet.workload(sandbox.cluster)).toBe(fleet.workload({ ...sandbox.cluster }));
  await whoAmI(fleet.management);
  expect(proxy.requests).toHaveLength(1);
});

test('waits for the Secret, and follows it when its server, CA and credentials are rotated', async () => {
  const { cluster, setSecret } = await newCluster();
  const workload = openFleet(sandbox.kubeconfigs.management).workload(cluster);
  const stale = (words: string) => ({
    status: 'stale',
    since: null,
    reason: expect.stringMatching(`${words}.* --workload-context ${cluster.namespace}/edge=CONTEXT`),
  });
  await expect.poll(() => stateOf(workload)).toEqual(stale('has not created the Secret'));
  await expect(workload.api.as(CALLER).get({ ...CONFIG_MAP, namespace: 'a', name: 'b' })).rejects.toThrow(
    'Secret',
  );

  const gone = await openProxy(guest.kubeconfig);
  await gone.down();
  const stages: [string, string][] = [
    ['{', 'not valid YAML'],
    [renderKubeconfig('edge', { ...guest, server: gone.url }), 'connection refused'],
    [renderKubeconfig('edge', { ...guest, ca: sandbox.management.kube.connection.ca }), 'did not sign'],
    [renderKubeconfig('edge', { server: guest.server, ca: guest.ca, token: 'expired' }), 'did not accept'],
  ];
  for (const [kubeconfig, words] of stages) {
    await setSecret(kubeconfig);
    await expect.poll(() => stateOf(workload)).toEqual(stale(words));
  }
  await setSecret(renderKubeconfig('edge', guest));
  await expect.poll(() => stateOf(workload)).toEqual({ status: 'live' });
  expect((await whoAmI(workload)).username).toBe(guest.username);
});

test('takes no program, file, proxy, impersonation or relaxed TLS from a Secret', async () => {
  const { cluster, setSecret } = await newCluster();
  const connect = async (fields: object, user: object) => {
    await setSecret(kubeconfigOf({ server: guest.server, ...fields }, user));
    return whoAmI(openFleet(sandbox.kubeconfigs.management).workload(cluster));
  };
  const write = scratchFolder();
  const trace = `${write('token', 'text')}.ran`;
  const proxy = await openProxy(guest.kubeconfig);
  const ca = { 'certificate-authority-data': base64(guest.ca) };
  const certificate = {
    'client-certificate-data': base64(guest.cert ?? ''),
    'client-key-data': base64(guest.key ?? ''),
  };
  const untrusted = {
    exec: { command: 'touch', args: [trace] },
    tokenFile: write('token', 'text'),
    as: 'other',
  };

  const signedIn = await connect({ ...ca, 'proxy-url': proxy.url }, { ...certificate, ...untrusted });
  expect(signedIn.username).toBe(guest.username);
  await expect(connect(ca, untrusted)).rejects.toThrow('holds no token or client certificate');
  const lax = { 'certificate-authority': write('ca', guest.ca), 'insecure-skip-tls-verify': true };
  await expect(connect(lax, certificate)).rejects.toThrow('did not sign');
  expect(existsSync(trace)).toBe(false);
});

test('names the missing right to the Secret, and needs none with a mapped context', async () => {
  const { kubeconfig } = await sandbox.createIdentity({});
  const cluster = { namespace: 'fleet', name: 'edge' };
  const workload = openFleet(kubeconfig).workload(cluster);
  await expect
    .poll(() => stateOf(workload))
    .toEqual({
      status: 'forbidden',
      reason: expect.stringMatching(
        /^No permission to get the Secret fleet\/edge-kubeconfig\. .*--workload-context/,
      ),
    });
  const kubeconfigFiles = [kubeconfig, scratchFolder()('edge', renderKubeconfig('edge', guest))];
  const mapped = openFleet(kubeconfig, { kubeconfigFiles, workloadContexts: { 'fleet/edge': 'edge' } });
  expect((await whoAmI(mapped.workload(cluster))).username).toBe(guest.username);
});

test('returns to a workload cluster while the management cluster is down', async () => {
  const { cluster, setSecret } = await newCluster();
  const [toManagement, toWorkload] = [
    await openProxy(sandbox.kubeconfigs.management),
    await openProxy(guest.kubeconfig),
  ];
  await setSecret(kubeconfigOf({ server: toWorkload.url }, {}));
  const workload = openFleet(toManagement.kubeconfig).workload(cluster);
  await expect.poll(() => stateOf(workload)).toEqual({ status: 'live' });
  await Promise.all([toManagement.down(), toWorkload.down()]);
  await expect.poll(() => stateOf(workload)).toMatchObject({ status: 'stale' });
  await toWorkload.up();
  await expect.poll(() => stateOf(workload)).toEqual({ status: 'live' });
});

test('drops an idle connection, and ends all watches when it is closed', async () => {
  const proxy = await openProxy(sandbox.kubeconfigs.management);
  const fleet = openFleet(proxy.kubeconfig, { idleMs: 20, watchSeconds: 600 });
  const first = fleet.workload(sandbox.cluster);
  // Asking counts as use, so the polls are further apart than the idle time.
  await expect.poll(() => fleet.workload(sandbox.cluster) === first).toBe(false);

  const watching = openFleet(proxy.kubeconfig, { watchSeconds: 600 });
  await stateOf(watching.management);
  await expect.poll(() => proxy.openWatches()).toHaveLength(1);
  watching.close();
  await expect.poll(() => proxy.openWatches()).toEqual([]);
});
