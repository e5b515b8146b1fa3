// What happens around a running console. Without NODEDECK_FAULTS, those that need a sandbox of their own are left out.
import { expect, onTestFinished, test } from 'vitest';
import { sandboxCrds } from '@/sandbox/crds/all';
import { base64, renderKubeconfig } from '@/sandbox/kube/kubeconfig';
import { scratchFolder } from '@/testing/connection';
import { openConsole, scratchGroup } from '@/testing/console';
import { createGroup, getGroup, waitForReady } from '@/testing/groups';
import { sharedSandbox, startTestSandbox, type TestSandbox } from '@/testing/sandbox';

const EVERY_RIGHT = { clusterRules: [{ apiGroups: ['*'], resources: ['*'], verbs: ['*'] }] };

async function ownSandbox(...options: Parameters<typeof startTestSandbox>) {
  const sandbox = await startTestSandbox({ clusters: 'management', ...options[0] });
  onTestFinished(sandbox.stop);
  return sandbox;
}

test('twenty operators on two replicas save at once, and no update is lost', async () => {
  const sandbox = await sharedSandbox();
  const group = await scratchGroup(sandbox);
  const replicas = [openConsole(sandbox), openConsole(sandbox)];
  const [operators, opened] = [
    Array.from({ length: 20 }, (_, index) => index),
    await replicas[0].edit(group.name, { roles: [] }),
  ];
  const saves = await Promise.all(
    operators.map(async (index) => {
      const change = { ...opened, to: { roles: [`role-${index}`] } } as typeof opened;
      const review = await replicas[index % 2].preview(change);
      return () => replicas[index % 2].apply(change, review);
    }),
  );
  expect(await Promise.all(saves.map((save) => save()))).toMatchObject(
    operators.map(() => ({ status: 'applied' })),
  );
  const { labels } = (await getGroup(sandbox, group)).spec.template.metadata;
  expect(Object.keys(labels).filter((key) => key.startsWith('node-role'))).toHaveLength(20);
});

/** An account whose token can be made to expire, by deleting the account. */
async function account(sandbox: TestSandbox) {
  const { username, server, ca, token } = await sandbox.createIdentity(EVERY_RIGHT);
  const text = renderKubeconfig('sandbox', { server, ca, token });
  return {
    text,
    expire: () =>
      sandbox.management.delete('v1', 'ServiceAccount', username.split(':').at(-1) ?? '', 'default'),
  };
}

if (process.env.NODEDECK_FAULTS) {
  test.each(['etcd', 'the API server'])('a review outlasts a restart of %s', async (program) => {
    const sandbox = await ownSandbox();
    const app = openConsole(sandbox);
    const group = await createGroup(sandbox, { replicas: 1 });
    const [machine] = await waitForReady(sandbox, group);
    const change = await app.edit(group.name, { replicas: 2 });
    const review = await app.preview(change);
    const whileDown = async () =>
      expect(await app.apply(change, review)).toMatchObject({ status: 'failed', standing: [] });
    await (program === 'etcd' ? sandbox.restartEtcd() : sandbox.restartApiServer({ whileDown }));
    await expect.poll(() => app.apply(change, review)).toMatchObject({ status: 'applied' });
    await expect.poll(() => app.row(group.name)).toMatchObject({ ready: 2 });
    expect((await waitForReady(sandbox, group)).map(({ metadata }) => metadata.uid)).toContain(
      machine.metadata.uid,
    );
  });

  test('an expired token and a rotated kubeconfig Secret cost a retry at most', async () => {
    const sandbox = await ownSandbox();
    const [first, second] = [await account(sandbox), await account(sandbox)];
    const file = scratchFolder();
    const rotate = ({ text }: typeof first) =>
      sandbox.management.patch('v1', 'Secret', 'management-kubeconfig', { data: { value: base64(text) } });
    await rotate(first);
    const app = openConsole(sandbox, { kubeconfig: file('config', first.text) });
    const [{ metadata }] = await waitForReady(sandbox, 'infra');
    const change = { type: 'cordon-nodes' as const, nodes: [metadata.name] };
    const review = await app.preview(change);

    await first.expire();
    await expect
      .poll(() => app.form('infra').then(() => '', String))
      .toContain('did not accept the credentials');
    expect(await app.apply(change, review)).toMatchObject({ status: 'failed', standing: [] });
    file('config', second.text);
    await rotate(second);
    await expect.poll(() => app.apply(change, review)).toMatchObject({ status: 'applied' });
    expect((await sandbox.workload.get('v1', 'Node', metadata.name)).spec.unschedulable).toBe(true);
  });

  test('after an upgrade of the CRDs to v1beta2, an old review is not applied and a new one goes to the new path', async () => {
    const sandbox = await ownSandbox({ flavour: 'v1beta1' });
    const { management } = sandbox;
    const app = openConsole(sandbox);
    const group = await createGroup(sandbox, { replicas: 0 });
    const change = await app.edit(group.name, { nodeDrainTimeout: 90 });
    const review = await app.preview(change);
    expect(await app.row(group.name)).toMatchObject({ desired: 0 });

    // The simulator speaks one version, so its webhooks go. Without a converting one, references are converted here.
    for (const kind of ['MutatingWebhookConfiguration', 'ValidatingWebhookConfiguration'])
      for (const { metadata } of await management.list('admissionregistration.k8s.io/v1', kind))
        await management.delete('admissionregistration.k8s.io/v1', kind, metadata.name);
    const older = sandboxCrds('v1beta1');
    const newer = sandboxCrds('v1beta2').filter(({ spec }) => spec.group === 'cluster.x-k8s.io');
    const retired = (name: string) =>
      older
        .find(({ metadata }) => metadata.name === name)
        ?.spec.versions.map((version) => ({ ...version, served: false, storage: false })) ?? [];
    await sandbox.installCrd(
      ...newer.map((crd) => ({
        ...crd,
        spec: { ...crd.spec, versions: [...crd.spec.versions, ...retired(crd.metadata.name)] },
      })),
    );
    const API = 'cluster.x-k8s.io/v1beta2';
    const spec = {
      infrastructureRef: { apiGroup: 'infrastructure.cluster.x-k8s.io' },
      bootstrap: { configRef: { apiGroup: 'bootstrap.cluster.x-k8s.io' } },
    };
    await management.patch(API, 'MachineDeployment', group.name, {
      spec: { replicas: 3, template: { spec } },
    });

    await expect.poll(() => app.row(group.name)).toMatchObject({ desired: 3 });
    expect(await app.apply(change, review)).toMatchObject({ status: 'reviewed' });
    await app.save(change);
    expect((await management.get(API, 'MachineDeployment', group.name)).spec.template.spec.deletion).toEqual({
      nodeDrainTimeoutSeconds: 90,
    });
  });
}
