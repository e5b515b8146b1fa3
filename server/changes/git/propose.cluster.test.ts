import { readdirSync, readFileSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { parseAllDocuments, stringify } from 'yaml';
import { asProposed } from '@/lib/api/git';
import { withValue } from '@/lib/base/path';
import { toV1beta1 } from '@/lib/capi/to-v1beta1';
import { codecOf } from '@/sandbox/api/conversion';
import { V1BETA1_MOVES } from '@/sandbox/api/v1beta1';
import { defineCrd } from '@/sandbox/crds/define';
import { openObject } from '@/sandbox/crds/schema';
import { buildBranch } from '@/sandbox/gitops/flux';
import { FOLDER_VARIABLE } from '@/sandbox/real/folder';
import { assess } from '@/server/changes/assess';
import { previewChange } from '@/server/changes/preview';
import { listClusterProposals } from '@/server/queries/git/proposals';
import { agreementTo, EVERYTHING, messages, scratchGroup } from '@/testing/console';
import { editorOn } from '@/testing/git-files';
import { asDocument, openRepository } from '@/testing/gitops';
import { coreOf, currentTemplate, getGroup, patchGroup, waitForReady } from '@/testing/groups';
import { NEW_IMAGE, openOperations } from '@/testing/operations';
import { sharedSandbox } from '@/testing/sandbox';
import { getCluster, scratchEntry } from '@/testing/scratch-clusters';
import { unique } from '@/testing/unique';
import { hasUpstream, upstreamPath } from '@/testing/upstream';
import { proposeChange } from './propose';
import { reviewInGit } from './review';

const IS_REAL = !!process.env[FOLDER_VARIABLE];
const RESIZE = ({ template }) => ({
  template: { ...template, numCPUs: 4 },
  replicas: 1,
  maxSurge: 2,
  nodeDrainTimeout: 90,
  startupScript: '#!/bin/sh\necho "$HOME"\n',
});
const codecFor = ({ kind }) => codecOf(V1BETA1_MOVES[kind] ?? [], () => undefined);

async function documentsOf(sandbox, group) {
  const read = ({ apiVersion, kind, name }) =>
    sandbox.management.get(apiVersion, kind, name).then(asDocument);
  return Promise.all([group, group.template, group.bootstrap].map(read));
}

const plainFolder = (documents) => ({
  'prod/all.yaml': documents
    .map((each) => `# ${each.kind}\n${stringify(each)}`)
    .join('---\n')
    .replaceAll('\n', '\r\n'),
});

async function reviewed(app, change, session = app.session) {
  const { cluster } = app;
  const { review } = await previewChange(session, { cluster, change });
  const git = await reviewInGit(session, { cluster, change, id: review.id });
  const send = (reason) =>
    proposeChange(session, {
      cluster,
      change,
      ...agreementTo(asProposed(review)),
      filesDigest: git.digest ?? '',
      reason,
    });
  const planned = async () =>
    (await assess(change, { ...app, changeId: review.id })).plan.writes.map(({ after }) => after);
  return { review, git, send, planned };
}

async function groupInGit(layout = plainFolder) {
  const sandbox = await sharedSandbox();
  const group = await scratchGroup(sandbox, {
    bootstrap: {
      joinConfiguration: {
        nodeRegistration: { kubeletExtraArgs: [{ name: 'cloud-provider', value: 'external' }] },
      },
    },
  });
  const repository = await openRepository(sandbox, layout(await documentsOf(sandbox, group)));
  await repository.sync();
  return {
    sandbox,
    group,
    repository,
    app: await openOperations(sandbox, { repositories: repository.repositories }),
  };
}

async function expectLive({ management }, objects) {
  for (const { apiVersion, kind, metadata, spec } of objects)
    expect((await management.get(apiVersion, kind, metadata.name)).spec).toEqual(spec);
}

test.each([
  { name: 'a plain folder', layout: plainFolder, files: 3 },
  {
    name: 'a base with an overlay',
    files: 5,
    layout: ([group, ...templates]) => ({
      'base/kustomization.yaml': 'resources:\n  - group.yaml\n  - templates.yaml\n',
      'base/group.yaml': stringify(withValue(group, ['spec', 'replicas'], 7)),
      'base/templates.yaml': templates.map((each) => stringify(each)).join('---\n'),
      'prod/kustomization.yaml': 'resources: [../base]\npatches:\n  - path: count.yaml\n',
      'prod/count.yaml': stringify({ ...group, spec: { replicas: 0 } }),
    }),
  },
])(
  'in $name, the merged request gives the objects that Apply would have written',
  async ({ layout, files }) => {
    const { sandbox, group, repository, app } = await groupInGit(layout);
    const change = await app.edit(group.name, RESIZE);
    const { review, git, send, planned } = await reviewed(app, change);
    expect(messages(review.consents)).toContain('within 10 min');
    expect(git).toMatchObject({ status: 'ready', branch: 'main', files: { length: files } });
    const expected = await planned();

    const [first, second] = await Promise.all([
      send('For @team, closes #1'),
      reviewed(app, change).then((again) => again.send()),
    ]);
    expect([first, second]).toMatchObject([
      { number: 1, isNew: true, warnings: [] },
      { number: 1, isNew: false },
    ]);
    const [request, ...others] = await repository.call('GET', 'pulls');
    expect([request.body, others]).toEqual([
      expect.stringMatching(/`admin` proposed[^]*```text\nFor @team, closes #1\n```[^]*CPU/),
      [],
    ]);
    expect(await repository.call('GET', 'pulls/1/commits')).toHaveLength(1);
    const states = async () =>
      (await listClusterProposals(app.session, app.cluster, EVERYTHING)).items.map(
        ({ groups, state }) => `${groups} ${state}`,
      );
    expect((await getGroup(sandbox, group)).spec.replicas).toBe(0);
    if (files === 3) expect(await states()).toEqual([`${group.name} open`]);

    await repository.merge(1);
    await expect.poll(states).toEqual([`${group.name} merged`]);
    await repository.sync();
    await expectLive(sandbox, expected);
    expect(await states()).toEqual([`${group.name} applied`]);
    expect(
      await sandbox.management.find(group.template.apiVersion, group.template.kind, group.template.name),
    ).toBeDefined();
  },
);

test('v1beta1 files on a v1beta2 cluster stay in v1beta1', async () => {
  const sandbox = await sharedSandbox();
  const group = await scratchGroup(sandbox, {
    bootstrap: {
      joinConfiguration: {
        nodeRegistration: { kubeletExtraArgs: [{ name: 'cloud-provider', value: 'external' }] },
      },
    },
  });
  const documents = await documentsOf(sandbox, group);
  // Cluster API's own webhook converts where it runs, and else the sandbox's table does.
  const older = async (document) => {
    const apiVersion = document.apiVersion.replace('v1beta2', 'v1beta1');
    if (document.kind.startsWith('VSphere')) return document;
    return IS_REAL
      ? asDocument(await sandbox.management.get(apiVersion, document.kind, group.name))
      : { ...codecFor(document).write(document), apiVersion };
  };
  const repository = await openRepository(sandbox, plainFolder(await Promise.all(documents.map(older))));
  for (const { apiVersion, kind } of documents)
    await sandbox.management.patch(apiVersion, kind, group.name, { metadata: { labels: repository.labels } });
  const app = await openOperations(sandbox, { repositories: repository.repositories });
  const { git, send, planned } = await reviewed(
    app,
    await app.edit(group.name, (values) => ({
      ...RESIZE(values),
      replicas: 0,
      deleteOrder: 'Oldest',
      nodeLabels: { tier: 'web' },
    })),
  );
  expect(git).toMatchObject({ status: 'ready' });
  const expected = await planned();
  await repository.merge((await send()).number);
  expect(await repository.read('prod/all.yaml')).toMatch(
    /v1beta1\r\nkind: MachineDeployment[^]*nodeDrainTimeout: 1m30s\r\n/,
  );
  if (IS_REAL) return repository.sync().then(() => expectLive(sandbox, expected));
  const built = await buildBranch(repository.gitea, repository.url, 'main', 'prod');
  for (const { kind, metadata, spec } of expected) {
    const object = built.find((each) => each.kind === kind && each.metadata.name === metadata.name);
    expect((object.apiVersion.endsWith('v1beta1') ? codecFor(object).read(object) : object).spec).toEqual(
      spec,
    );
  }
});

test.runIf(IS_REAL)(
  "the seeded objects convert to v1beta1 as Cluster API's webhook converts them",
  async () => {
    const withoutReferences = (spec) =>
      JSON.parse(
        JSON.stringify(spec, (key, value) => (key.endsWith('Ref') ? undefined : value)).replaceAll(
          /m0s"/g,
          'm"',
        ),
      );
    const { management } = await sharedSandbox();
    for (const [prefix, kind] of [
      ['', 'MachineDeployment'],
      ['', 'MachineHealthCheck'],
      ['controlplane.', 'KubeadmControlPlane'],
      ['bootstrap.', 'KubeadmConfigTemplate'],
    ])
      for (const object of await management.list(`${prefix}cluster.x-k8s.io/v1beta2`, kind)) {
        const ours = toV1beta1(object);
        expect(
          withoutReferences((await management.get(ours.apiVersion, kind, object.metadata.name)).spec),
        ).toMatchObject(withoutReferences(ours.spec));
      }
  },
);

test("with a ClusterClass and Argo CD, the Cluster's entry is edited", async () => {
  const sandbox = await sharedSandbox('v1beta2', 'clusterclass');
  const { management, cluster } = sandbox;
  const entry = await scratchEntry(sandbox, 0);
  const repository = await openRepository(sandbox, plainFolder([asDocument(await getCluster(sandbox))]), {
    path: 'elsewhere',
  });
  await sandbox.installCrd(
    defineCrd({
      group: 'argoproj.io',
      kind: 'Application',
      version: 'v1alpha1',
      spec: openObject('An Application.'),
    }),
  );
  const name = unique('app');
  const source = { repoURL: repository.url, path: 'prod', targetRevision: 'HEAD' };
  await management.create({
    apiVersion: 'argoproj.io/v1alpha1',
    kind: 'Application',
    metadata: { name },
    spec: { source, syncPolicy: { automated: { selfHeal: true } } },
  });
  const mark = (id) =>
    management.patch(coreOf(sandbox), 'Cluster', cluster.name, {
      metadata: { annotations: { 'argocd.argoproj.io/tracking-id': id } },
    });
  onTestFinished(() => mark(null));
  await mark(`${name}:cluster.x-k8s.io/Cluster:${cluster.namespace}/${cluster.name}`);

  const app = await openOperations(sandbox, { repositories: repository.repositories });
  const { review, send, planned } = await reviewed(
    app,
    await app.edit(entry.name, ({ variables }) => ({ variables: { ...variables, numCPUs: 6 }, maxSurge: 3 })),
  );
  expect(messages(review.consents)).toContain(
    'Argo CD will undo this change to Cluster management within seconds',
  );
  const expected = await planned();
  await repository.merge((await send()).number);
  const [built] = await buildBranch(repository.gitea, repository.url, 'main', 'prod');
  await management.patch(built.apiVersion, built.kind, cluster.name, { spec: built.spec });
  await expectLive(sandbox, expected);
});

test('a moved branch is shown anew; a refused token, an unknown repository and a removal say why', async () => {
  const { sandbox, group, repository, app } = await groupInGit();
  const change = await app.edit(group.name, { replicas: 1 });
  const { send } = await reviewed(app, change);
  const { sha } = await repository.call('GET', 'contents/prod/all.yaml');
  const content = Buffer.from(
    (await repository.read('prod/all.yaml')).replace('replicas: 0', 'replicas: 9'),
  ).toString('base64');
  await repository.call('PUT', 'contents/prod/all.yaml', { sha, content });
  expect(await send()).toMatchObject({
    status: 'moved',
    git: { findings: [{ message: expect.stringContaining('In Git it is 9, and in the cluster it is 0') }] },
  });
  expect(await repository.call('GET', 'branches')).toHaveLength(1);

  const using = (repositories) =>
    reviewed(app, change, { ...app.session, settings: { ...app.session.settings, repositories } });
  await expect(using([{ ...repository.repositories[0], token: 'wrong' }])).rejects.toThrow(
    "has refused Nodedeck's token",
  );
  expect((await using([])).git).toMatchObject({ reason: { kind: 'git/no-repository' } });

  await patchGroup(sandbox, group, { spec: { replicas: 2 } });
  const [{ metadata }] = await waitForReady(sandbox, group);
  const removal = await reviewed(app, { type: 'remove-and-shrink', nodes: [metadata.name] });
  expect([removal.git.reason.kind, removal.review.gitFiles]).toEqual([
    'git/imperative',
    { isPartial: true, text: expect.not.stringContaining('kind: Machine\n') },
  ]);
});

test('proposing is a right of its own, and takes no right to write', async () => {
  const { sandbox, group, app } = await groupInGit();
  const change = await app.edit(group.name, RESIZE);
  async function as(...verbs) {
    const { username } = await sandbox.createIdentity({
      kind: 'User',
      clusterRules: [{ apiGroups: ['*'], resources: ['*'], verbs: ['get', 'list', 'watch', ...verbs] }],
    });
    return reviewed(app, change, { ...app.session, caller: { kind: 'user', username, groups: [] } });
  }
  expect(await (await as()).send()).toMatchObject({ git: { reason: { kind: 'git/no-right' } } });
  expect(await (await as('propose')).send()).toMatchObject({ status: 'proposed', number: 1 });
  const stranger = { ...app.session, caller: { kind: 'user', username: 'stranger', groups: [] } };
  expect((await listClusterProposals(stranger, app.cluster, EVERYTHING)).items).toEqual([]);
});

test("an operation's step proposes, waits for the merge, and goes on", async () => {
  const { sandbox, group, repository, app } = await groupInGit();
  app.run();
  const id = await app.start(app.newImage([group]));
  await app.until(id, { steps: [{ phase: 'proposed', pullRequest: `${repository.url}/pulls/1` }] });
  expect((await currentTemplate(sandbox, group)).metadata.name).toBe(group.name);
  await repository.merge(1);
  await repository.sync();
  await app.until(id, { phase: 'succeeded' });
  expect((await currentTemplate(sandbox, group)).spec.template.spec.template).toBe(NEW_IMAGE);
});

test.runIf(hasUpstream)(
  "upstream's GitOps manifests take a new template and a range, and keep their comments",
  async () => {
    const folder = upstreamPath('manifests/gitops-openstack-autoscaler-v1beta1');
    const texts = Object.fromEntries(
      readdirSync(folder).map((file) => [`prod/${file}`, readFileSync(`${folder}/${file}`, 'utf8')]),
    );
    const objects = Object.values(texts).flatMap((text) =>
      parseAllDocuments(text).map((document) => document.toJS()),
    );
    const find = (kind, name) => objects.find((each) => each.kind === kind && each.metadata.name === name);
    const [old, file] = [
      find('OpenStackMachineTemplate', 'prow-worker-v1-35-4'),
      find('MachineDeployment', 'prow-md-0'),
    ];
    const template = {
      ...withValue(old, ['spec', 'template', 'spec', 'flavor'], 'c16m48'),
      metadata: { name: 'larger' },
    };
    const before = {
      ...withValue(codecFor(file).read(file), ['spec', 'replicas'], 4),
      apiVersion: 'cluster.x-k8s.io/v1beta2',
    };
    const MAX = ['metadata', 'annotations', 'cluster.x-k8s.io/cluster-api-autoscaler-node-group-max-size'];
    const { editor, edited } = await editorOn(texts);
    await editor.create(template, old, true);
    await editor.change(
      before,
      withValue(
        withValue(before, MAX, '9'),
        ['spec', 'template', 'spec', 'infrastructureRef', 'name'],
        'larger',
      ),
    );
    expect(edited()['prod/machinedeployment.yaml']).toBe(
      texts['prod/machinedeployment.yaml'].replace('"5"', '"9"').replace('prow-worker-v1-35-4', 'larger'),
    );
    const { gitea, url } = await openRepository(await sharedSandbox(), { ...texts, ...edited() });
    expect(await buildBranch(gitea, url, 'main', 'prod')).toEqual(expect.arrayContaining([old, template]));
  },
);
