import { describe, expect, test } from 'vitest';
import type { NodeConfig } from '@/lib/features/node-config/bootstrap/values';
import { targetOf } from '@/lib/plan/write';
import { readNodeConfigForm } from '@/server/queries/node-config/pools';
import { EVERYTHING, messages, openConsole, scratchGroup } from '@/testing/console';
import { getGroup, waitForReady, type TestGroup } from '@/testing/groups';
import { sharedSandbox, VERSIONS, type TestSandbox } from '@/testing/sandbox';
import { nodeConfigEdit } from '@/testing/node-config';
import { scratchKind } from '@/testing/store';
import { assess } from '@/server/changes/assess';

function openNodeConfig(sandbox: TestSandbox) {
  const app = openConsole(sandbox);
  const form = (pool: string) => readNodeConfigForm(app.session, app.cluster, { ...EVERYTHING, pool });
  const edit = (names: string[], edits: (values: NodeConfig) => Partial<NodeConfig>) =>
    nodeConfigEdit(app, names, edits);
  async function stored(group: TestGroup) {
    const { name } = (await getGroup(sandbox, group)).spec.template.spec.bootstrap.configRef;
    return (await sandbox.management.get(group.bootstrap.apiVersion, group.bootstrap.kind, name)).spec
      .template.spec;
  }
  const flags = (map: Record<string, string>) => ({
    joinConfiguration: {
      nodeRegistration: {
        kubeletExtraArgs:
          sandbox.apiVersion === 'v1beta1'
            ? map
            : Object.entries(map).map(([name, value]) => ({ name, value })),
      },
    },
  });
  return { ...app, form, edit, stored, flags };
}

const KEY = 'ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIExampleExampleExampleExampleExampleExamp ops';
const PATCH = 'kubeletconfigurationzz-nodedeck+merge.yaml';

describe.each(VERSIONS)('on %s', (flavour) => {
  test('a setting that is a flag is changed there, in a new template, and reaches the nodes', async () => {
    const sandbox = await sharedSandbox(flavour);
    const { edit, save, stored, flags } = openNodeConfig(sandbox);
    const group = await scratchGroup(sandbox, {
      replicas: 1,
      bootstrap: flags({ 'max-pods': '110', v: '2' }),
    });
    await waitForReady(sandbox, group);
    const before = await stored(group);
    const review = await save(await edit([group.name], () => ({ kubelet: { maxPods: 200 } })));
    expect(review.effects).toMatchObject([{ replaced: 1 }]);
    expect(await stored(group)).toMatchObject(flags({ 'max-pods': '200', v: '2' }));
    expect(await stored(group)).not.toHaveProperty('files');
    const { apiVersion, kind, name } = group.bootstrap;
    expect((await sandbox.management.get(apiVersion, kind, name)).spec.template.spec).toEqual(before);
    const [machine] = await waitForReady(sandbox, group);
    expect((await sandbox.workload.get('v1', 'Node', machine.metadata.name)).status.allocatable.pods).toBe(
      '200',
    );
  });

  test('one change goes to several groups, keeps what each had in its order, and can be taken back', async () => {
    const sandbox = await sharedSandbox(flavour);
    const { edit, save, stored, form } = openNodeConfig(sandbox);
    const own = [
      {
        path: '/etc/patches/kubeletconfiguration0+strategic.json',
        content: '{"maxPods":60,"podPidsLimit":500}',
      },
      { path: '/etc/join.key', contentFrom: { secret: { name: 'keys', key: 'join' } } },
    ];
    const bootstrap = {
      files: own,
      preKubeadmCommands: ['swapoff -a'],
      users: [{ name: 'ops', sudo: 'ALL' }],
      joinConfiguration: { patches: { directory: '/etc/patches' } },
    };
    const [plain, furnished] = [await scratchGroup(sandbox), await scratchGroup(sandbox, { bootstrap })];
    const [opened, before] = [await form(plain.name), await stored(plain)];
    const sysctls = { content: 'vm.swappiness = 0\n', permissions: '0644', owner: '' };
    await save(
      await edit([plain.name, furnished.name], () => ({
        kubelet: { maxPods: 90, evictionHard: { 'memory.available': '1Gi' } },
        files: { '/etc/sysctl.d/90-db.conf': sysctls },
        afterJoinScript: '#!/bin/bash\necho "${#nodes[@]}"\n',
        sshKeys: { ops: [KEY] },
      })),
    );
    const after = await stored(furnished);
    expect(after.files.slice(0, 2)).toEqual(own);
    expect(after.files.slice(2)).toMatchObject([
      { path: '/etc/sysctl.d/90-db.conf' },
      { path: `/etc/patches/${PATCH}` },
      { encoding: 'base64' },
    ]);
    expect(after).toMatchObject({
      preKubeadmCommands: ['swapoff -a', 'sysctl --load=/etc/sysctl.d/90-db.conf'],
      postKubeadmCommands: ['/etc/nodedeck/after-join.sh'],
      users: [{ name: 'ops', sudo: 'ALL', sshAuthorizedKeys: [KEY] }],
    });
    expect((await form(furnished.name)).values.kubelet).toMatchObject({
      maxPods: 90,
      podPidsLimit: 500,
      evictionHard: { 'memory.available': '1Gi', 'nodefs.available': '10%', 'imagefs.available': '15%' },
    });

    await save(await edit([plain.name], () => opened.values));
    expect(await stored(plain)).toEqual(before);
  });
});

test('a role typed into the node-labels flag is refused, and as a role replaces no machine', async () => {
  const sandbox = await sharedSandbox();
  const { edit, preview, review, flags } = openNodeConfig(sandbox);
  const group = await scratchGroup(sandbox, { bootstrap: flags({ 'node-labels': 'tier=web' }) });
  const refused = await preview(
    await edit([group.name], () => ({
      kubeletFlags: { 'node-labels': 'tier=web,node-role.kubernetes.io/ingress=' },
    })),
  );
  expect(refused).toMatchObject({
    writeCount: 0,
    blockers: [{ field: 'kubeletFlags', message: expect.stringContaining('would not start') }],
  });
  expect(await review(group.name, { roles: ['ingress'] })).toMatchObject({
    writeCount: 1,
    effects: [],
    diff: expect.stringContaining('node-role.kubernetes.io/ingress'),
  });
});

test('a control plane gets the patch in both of its phases', async () => {
  const { edit, session, cluster, preview } = openNodeConfig(await sharedSandbox());
  const change = await edit(['production-control-plane'], () => ({ kubelet: { maxPods: 100 } }));
  expect(await preview(change)).toMatchObject({ effects: [{ replaced: 3 }], dryRun: { verdict: 'passed' } });
  const { plan } = await assess(change, { session, cluster, changeId: 'abcdefabcdef' });
  const patches = { directory: '/etc/nodedeck/kubeadm-patches' };
  const kubeadmConfigSpec = {
    initConfiguration: { patches },
    joinConfiguration: { patches },
    files: [{ content: 'maxPods: 100\n' }],
  };
  expect(plan.writes.map(targetOf)).toMatchObject([{ spec: { kubeadmConfigSpec } }]);
});

test("warns of today's pods and of the pod CIDR, and refuses to leave nothing", async () => {
  const { edit, preview } = openNodeConfig(await sharedSandbox());
  const review = async (kubelet: NodeConfig['kubelet']) =>
    preview(await edit(['default'], () => ({ kubelet })));
  const tight = await review({ maxPods: 3 });
  expect(messages(tight.warnings)).toMatch(/Today's pods would no longer fit on \d nodes? of default/);
  expect(messages(tight.foresight.predictions)).toContain('stay Pending');
  expect(messages((await review({ maxPods: 300 })).warnings)).toContain('passes the 253 addresses');
  expect(messages((await review({ kubeReserved: { memory: '20Gi' } })).blockers)).toContain(
    'leaves no memory',
  );
});

test("another bootstrap provider's template is copied with the edited YAML", async () => {
  const sandbox = await sharedSandbox();
  const { kind, crd } = scratchKind();
  const { spec, ...rest } = crd('v1beta1');
  const openAPIV3Schema = { type: 'object', 'x-kubernetes-preserve-unknown-fields': true };
  await sandbox.installCrd({
    ...rest,
    metadata: { name: `rke2configtemplates.${kind.group}` },
    spec: {
      ...spec,
      names: { kind: 'RKE2ConfigTemplate', plural: 'rke2configtemplates' },
      versions: [{ name: 'v1beta1', served: true, storage: true, schema: { openAPIV3Schema } }],
    },
  });
  const type = { apiVersion: `${kind.group}/v1beta1`, kind: 'RKE2ConfigTemplate' };
  await sandbox.management.create({
    ...type,
    metadata: { name: 'agent' },
    spec: { template: { spec: { cis: false } } },
  });
  const configRef = { apiGroup: kind.group, kind: type.kind, name: 'agent' };
  const group = await scratchGroup(sandbox, {
    patch: { spec: { template: { spec: { bootstrap: { configRef } } } } },
  });
  const { form, edit, save, stored } = openNodeConfig(sandbox);
  expect(await form(group.name)).toMatchObject({ editor: 'yaml', values: { bootstrap: { cis: false } } });
  expect(await save(await edit([group.name], () => ({ bootstrap: { cis: true } })))).toMatchObject({
    writeCount: 2,
  });
  expect(await stored({ ...group, bootstrap: { ...type, name: '' } })).toEqual({ cis: true });
});
