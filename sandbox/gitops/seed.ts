// The scenario `gitops`: the main cluster's groups move into a repository, as a base with an overlay.
import { stringify } from 'yaml';
import { installCrds } from '@/sandbox/crds/install';
import { GROUPS } from '@/sandbox/crds/define';
import type { Workspace } from '@/sandbox/host/workspace';
import type { KubeClient } from '@/sandbox/kube/client';
import { valueAt } from '@/sandbox/kube/json';
import type { KubeObject } from '@/sandbox/kube/object';
import type { GitAccess } from '@/sandbox/protocol';
import type { ClusterShape } from '@/sandbox/seed/shapes';
import { waitFor } from '@/sandbox/wait';
import { fluxCrds, GIT_REPOSITORY, KUSTOMIZATION, runFlux } from './flux';
import { BRANCH, startGitea } from './gitea';

const FILES: Record<string, [group: string, kind: string][]> = {
  'cluster.yaml': [[GROUPS.core, 'Cluster']],
  'control-plane.yaml': [[GROUPS.controlPlane, 'KubeadmControlPlane']],
  'workers.yaml': [
    [GROUPS.core, 'MachineDeployment'],
    [GROUPS.core, 'MachineHealthCheck'],
  ],
  'templates.yaml': [
    [GROUPS.infrastructure, 'VSphereMachineTemplate'],
    [GROUPS.bootstrap, 'KubeadmConfigTemplate'],
  ],
};

async function documentsOf(
  client: KubeClient,
  namespace: string,
  [group, kind]: [string, string],
): Promise<string[]> {
  const apiVersion = `${group}/v1beta2`;
  const { items } = await client.request<{ items: (KubeObject & { spec: unknown })[] }>(
    'GET',
    await client.pathOf({ apiVersion, kind, namespace }),
  );
  return items.map(({ metadata: { name, labels }, spec }) =>
    stringify({ apiVersion, kind, metadata: { name, labels }, spec }),
  );
}

export async function startGitOps(
  workspace: Workspace,
  client: KubeClient,
  { name, namespace, workers }: ClusterShape,
  onProgress: (line: string) => void,
): Promise<GitAccess> {
  onProgress('Starting Gitea, and moving the groups into a repository');
  const [gitea] = await Promise.all([startGitea(workspace, onProgress), installCrds(client, fluxCrds())]);
  const folder = `clusters/${name}`;
  const counts = workers.map((group) => ({
    apiVersion: `${GROUPS.core}/v1beta2`,
    kind: 'MachineDeployment',
    metadata: { name: group.name },
    spec: { replicas: group.replicas },
  }));
  const files: Record<string, string> = {
    'base/kustomization.yaml': stringify({ resources: Object.keys(FILES) }),
    [`${folder}/kustomization.yaml`]: stringify({
      namespace,
      resources: ['../../base'],
      patches: [{ path: 'counts.yaml' }],
    }),
    [`${folder}/counts.yaml`]: `# How many machines each group has.\n${counts.map((patch) => stringify(patch)).join('---\n')}`,
  };
  for (const [file, kinds] of Object.entries(FILES))
    files[`base/${file}`] = (await Promise.all(kinds.map((kind) => documentsOf(client, namespace, kind))))
      .flat()
      .join('---\n');
  const access = await gitea.createRepository('clusters', files);

  const metadata = { name: 'clusters', namespace: 'flux-system' };
  await client.create({ apiVersion: 'v1', kind: 'Namespace', metadata: { name: metadata.namespace } });
  await client.create({
    ...GIT_REPOSITORY,
    metadata,
    spec: { url: access.url, ref: { branch: BRANCH }, interval: '1m' },
  });
  await client.create({
    ...KUSTOMIZATION,
    metadata,
    spec: {
      path: `./${folder}`,
      interval: '2m',
      prune: true,
      sourceRef: { kind: GIT_REPOSITORY.kind, name: metadata.name },
    },
  });
  void runFlux(client, gitea);
  const address = await client.pathOf({ ...KUSTOMIZATION, ...metadata });
  await waitFor('the first sync', async () =>
    valueAt(await client.request('GET', address), 'status.lastAppliedRevision'),
  );
  return access;
}
