import { expect, onTestFinished, test } from 'vitest';
import { defineCrd, GROUPS } from '@/sandbox/crds/define';
import { openObject } from '@/sandbox/crds/schema';
import { openProxy } from '@/testing/connection';
import { openConsole } from '@/testing/console';
import { sharedSandbox } from '@/testing/sandbox';
import { readSnapshot, withObjects } from './snapshot';

test("of a kind that is served in two versions, the CRD is read once, and the objects in the contract's version", async () => {
  const sandbox = await sharedSandbox();
  const kind = { group: GROUPS.bootstrap, kind: 'TwinConfigTemplate' };
  const crd = defineCrd({ ...kind, version: 'v1beta1', spec: openObject('Anything.') });
  crd.spec.versions.push({ ...crd.spec.versions[0], name: 'v2', storage: false });
  await sandbox.installCrd(crd);
  onTestFinished(() => sandbox.management.delete(crd.apiVersion, crd.kind, crd.metadata.name));
  const apiVersion = `${kind.group}/v1beta1`;
  const names = ['a', 'b', 'c'];
  for (const name of names)
    await sandbox.management.create({ apiVersion, kind: kind.kind, metadata: { name } });

  const proxy = await openProxy(sandbox.kubeconfigs.management);
  const { session, cluster } = openConsole(sandbox, { kubeconfig: proxy.kubeconfig });
  const refs = names.map((name) => ({ ...kind, name, namespace: cluster.namespace }));
  const { objects } = await withObjects(session, await readSnapshot(session, cluster), refs);
  expect(objects.slice(-3)).toMatchObject(names.map((name) => ({ apiVersion, metadata: { name } })));
  expect(proxy.requests.filter(({ path }) => path.endsWith(crd.metadata.name))).toHaveLength(1);
});
