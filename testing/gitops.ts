// Puts objects of a sandbox into a real Gitea, under a Kustomization that a test reconciles when it chooses.
import { expect, onTestFinished } from 'vitest';
import { installCrds } from '@/sandbox/crds/install';
import { fluxCrds, GIT_REPOSITORY, KUSTOMIZATION, reconcile } from '@/sandbox/gitops/flux';
import { BRANCH, startGitea, type Gitea } from '@/sandbox/gitops/gitea';
import { Workspace } from '@/sandbox/host/workspace';
import type { Stored } from '@/testing/admin-client';
import type { TestSandbox } from '@/testing/sandbox';
import { unique } from '@/testing/unique';

let started: Promise<Gitea> | undefined;

/** It starts on first use, and ends with the process. */
const sharedGitea = () => (started ??= startGitea(new Workspace(console.error), console.log));

export const asDocument = ({ apiVersion, kind, metadata: { name }, spec }: Stored) => ({
  apiVersion,
  kind,
  metadata: { name },
  spec,
});

export async function openRepository(
  { management, cluster }: TestSandbox,
  files: Record<string, string>,
  spec: object = {},
) {
  const [gitea, name] = [await sharedGitea(), unique('clusters')];
  const [{ url, token, user }] = await Promise.all([
    gitea.createRepository(name, files),
    installCrds(management.kube, fluxCrds()),
  ]);
  const metadata = { name, namespace: cluster.namespace };
  await management.create({
    ...GIT_REPOSITORY,
    metadata,
    spec: { url: `${url}.git`, ref: { branch: BRANCH } },
  });
  const sourceRef = { kind: GIT_REPOSITORY.kind, name };
  await management.create({
    ...KUSTOMIZATION,
    metadata,
    spec: {
      path: './prod',
      interval: '10m',
      prune: true,
      targetNamespace: cluster.namespace,
      sourceRef,
      ...spec,
    },
  });
  onTestFinished(() => management.delete(KUSTOMIZATION.apiVersion, KUSTOMIZATION.kind, name));
  const call = (method: string, path: string, body?: object) =>
    gitea.call(method, `/repos/${user}/${name}/${path}`, body);
  return {
    gitea,
    url,
    call,
    repositories: [{ forge: 'gitea' as const, url, token }],
    labels: {
      'kustomize.toolkit.fluxcd.io/name': name,
      'kustomize.toolkit.fluxcd.io/namespace': cluster.namespace,
    },
    read: (path: string) => gitea.run('git', ['show', `${BRANCH}:${path}`], gitea.gitFolderOf(url)),
    sync: async () =>
      reconcile(
        management.kube,
        gitea,
        await management.get(KUSTOMIZATION.apiVersion, KUSTOMIZATION.kind, name),
        true,
      ),
    // Gitea first has to find out that there is no conflict.
    merge: (number: number) =>
      expect
        .poll(
          () => call('POST', `pulls/${number}/merge`, { Do: 'squash', delete_branch_after_merge: true }),
          { interval: 500 },
        )
        .toBeNull(),
  };
}
