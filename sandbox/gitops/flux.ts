// Stands in for Flux's two controllers: it builds a branch with the real kustomize, applies it, and prunes.
import { existsSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseAllDocuments } from 'yaml';
import { parseDuration } from '@/sandbox/api/values';
import { defineCrd, type Crd } from '@/sandbox/crds/define';
import { openObject } from '@/sandbox/crds/schema';
import { tolerate, type KubeClient } from '@/sandbox/kube/client';
import { groupOf, type KubeObject } from '@/sandbox/kube/object';
import { messageOf } from '@/sandbox/log';
import type { Gitea } from './gitea';

const FLUX = 'kustomize.toolkit.fluxcd.io';
export const KUSTOMIZATION = { apiVersion: `${FLUX}/v1`, kind: 'Kustomization' };
export const GIT_REPOSITORY = { apiVersion: 'source.toolkit.fluxcd.io/v1', kind: 'GitRepository' };
const POLL_MS = 2_000;

interface Kustomization extends KubeObject {
  spec: {
    path: string;
    interval: string;
    prune?: boolean;
    suspend?: boolean;
    targetNamespace?: string;
    sourceRef: { name: string };
  };
  status?: { lastAppliedRevision?: string; inventory?: { entries: { id: string; v: string }[] } };
}

export function fluxCrds(): Crd[] {
  return [KUSTOMIZATION, GIT_REPOSITORY].map(({ apiVersion, kind }) => {
    const crd = defineCrd({
      group: groupOf(apiVersion),
      kind,
      version: 'v1',
      spec: openObject(`A ${kind} of Flux.`),
    });
    const plural = `${kind.toLowerCase().replace(/y$/, 'ie')}s`;
    return {
      ...crd,
      metadata: { name: `${plural}.${crd.spec.group}` },
      spec: { ...crd.spec, names: { kind, plural } },
    };
  });
}

export async function buildBranch(
  gitea: Gitea,
  url: string,
  branch: string,
  path: string,
): Promise<KubeObject[]> {
  const checkout = mkdtempSync(join(tmpdir(), 'nodedeck-checkout-'));
  try {
    await gitea.run('git', [
      'clone',
      '--quiet',
      '--config',
      'core.autocrlf=false',
      `--branch=${branch}`,
      gitea.gitFolderOf(url) ?? '',
      checkout,
    ]);
    const folder = join(checkout, path);
    if (!existsSync(join(folder, 'kustomization.yaml')))
      await gitea.run('kustomize', ['create', '--autodetect', '--recursive'], folder);
    const built = await gitea.run('kustomize', ['build', '--load-restrictor=LoadRestrictionsNone', folder]);
    return [...parseAllDocuments(built)].map((document) => document.toJS() as KubeObject);
  } finally {
    rmSync(checkout, { recursive: true, force: true });
  }
}

/** Resolves to the entries of the inventory. Templates go first, so that no group names one that is not there yet. */
async function applyObjects(
  client: KubeClient,
  { metadata: owner, spec }: Kustomization,
  objects: KubeObject[],
): Promise<{ id: string; v: string }[]> {
  const entries = [];
  for (const object of objects.toSorted(
    (a, b) => Number(b.kind.endsWith('Template')) - Number(a.kind.endsWith('Template')),
  )) {
    const labels = {
      ...object.metadata.labels,
      [`${FLUX}/name`]: owner.name,
      [`${FLUX}/namespace`]: owner.namespace,
    };
    const metadata = {
      ...object.metadata,
      namespace: spec.targetNamespace ?? object.metadata.namespace,
      labels,
    };
    const path = await client.pathOf({ ...object, ...metadata });
    await client.request(
      'PATCH',
      `${path}?fieldManager=kustomize-controller&force=true`,
      { ...object, metadata },
      'application/apply-patch+yaml',
    );
    entries.push({
      id: [metadata.namespace, metadata.name, groupOf(object.apiVersion), object.kind].join('_'),
      v: object.apiVersion.replace(/.*\//, ''),
    });
  }
  return entries;
}

/** With a new commit, and whenever `isDue`. Resolves to whether it has applied anything. */
export async function reconcile(
  client: KubeClient,
  gitea: Gitea,
  kustomization: Kustomization,
  isDue: boolean,
): Promise<boolean> {
  const { metadata, spec, status } = kustomization;
  const address = await client.pathOf({
    ...GIT_REPOSITORY,
    namespace: metadata.namespace,
    name: spec.sourceRef.name,
  });
  const { url, ref } = (
    await client.request<{ spec: { url: string; ref: { branch: string } } }>('GET', address)
  ).spec;
  const folder = gitea.gitFolderOf(url);
  if (!folder || spec.suspend) return false;
  const revision = `${ref.branch}@sha1:${(await gitea.run('git', ['rev-parse', `refs/heads/${ref.branch}`], folder)).trim()}`;
  if (revision === status?.lastAppliedRevision && !isDue) return false;

  const entries = await applyObjects(
    client,
    kustomization,
    await buildBranch(gitea, url, ref.branch, spec.path),
  );
  const stale = spec.prune
    ? (status?.inventory?.entries.filter(({ id }) => !entries.some((entry) => entry.id === id)) ?? [])
    : [];
  for (const { id, v } of stale) {
    const [namespace, name, group, kind = ''] = id.split('_');
    await client
      .request('DELETE', await client.pathOf({ apiVersion: `${group}/${v}`, kind, namespace, name }))
      .catch(tolerate(404));
  }
  const own = await client.pathOf({ ...KUSTOMIZATION, ...metadata });
  await client.request('PATCH', `${own}/status`, {
    status: { lastAppliedRevision: revision, inventory: { entries } },
  });
  return true;
}

export async function runFlux(client: KubeClient, gitea: Gitea): Promise<never> {
  const appliedAt = new Map<string | undefined, number>();
  for (; ; await sleep(POLL_MS)) {
    try {
      const { items } = await client.request<{ items: Kustomization[] }>(
        'GET',
        await client.pathOf(KUSTOMIZATION),
      );
      for (const item of items) {
        const isDue =
          Date.now() - (appliedAt.get(item.metadata.uid) ?? 0) >
          (parseDuration(item.spec.interval) ?? 600) * 1000;
        if (await reconcile(client, gitea, item, isDue)) appliedAt.set(item.metadata.uid, Date.now());
      }
    } catch (error) {
      if (process.env.NODEDECK_SANDBOX_DEBUG) console.error(`flux: ${messageOf(error)}`);
    }
  }
}
