/** From an object to the Kustomization or Application that applies it. The console reads those in its own name. */
import { stringAt } from '@/lib/base/path';
import { obstacle } from '@/lib/features/git/obstacle';
import { repositoryKey } from '@/lib/features/git/repository';
import {
  APPLICATION,
  argoSource,
  argoSourcesOf,
  fluxSource,
  GIT_REPOSITORY,
  KUSTOMIZATION,
  lists,
  toFolder,
  type Source,
} from '@/lib/features/git/source';
import type { ClusterRef } from '@/lib/kube/cluster-ref';
import { gitOpsOwner, syncsFromGit } from '@/lib/kube/gitops';
import type { KubeObject, ObjectRef } from '@/lib/kube/object';
import type { Write } from '@/lib/plan/write';
import { clientOn } from '@/server/fleet/client';
import type { Runtime } from '@/server/fleet/session';
import type { KubeClient } from '@/server/kube/api';
import { isKubeError } from '@/server/kube/error';

const FLUX = 'kustomize.toolkit.fluxcd.io';

interface Owner {
  object: KubeObject;
  client: KubeClient;
}

function unlessRefused(error: unknown): undefined {
  if (!isKubeError(error, 403)) throw error;
}

async function candidatesIn(client: KubeClient, object: KubeObject): Promise<KubeObject[]> {
  const { tool, name = '' } = gitOpsOwner(object) ?? {};
  if (tool === 'Flux') {
    const namespace = object.metadata.labels?.[`${FLUX}/namespace`];
    const found = namespace && (await client.get({ ...KUSTOMIZATION, namespace, name }));
    return found ? [found] : [];
  }
  // Outside Argo CD's own namespace, the name has the Application's namespace before it.
  const [own = '', namespace] = name.split('_').toReversed();
  return /^[a-z\d.-]+$/.test(own)
    ? client.list(APPLICATION, { namespace, fieldSelector: `metadata.name=${own}` })
    : [];
}

/** In the object's own cluster, or else in the management cluster, from which many teams sync all others. */
export async function readOwner(
  runtime: Runtime,
  cluster: ClusterRef,
  on: Write['on'],
  object: KubeObject,
): Promise<Owner | undefined> {
  for (const side of new Set([on, 'management'] as const)) {
    const client = clientOn({ ...runtime, caller: { kind: 'console' } }, cluster, side);
    const [found, ...others] =
      (await candidatesIn(client, object).catch(unlessRefused))?.filter((owner) => lists(owner, object)) ??
      [];
    if (found && others.length === 0) return { object: found, client };
  }
  return undefined;
}

function sourceRefOf(kustomization: KubeObject): ObjectRef {
  const field = (name: string): string | undefined => stringAt(kustomization, ['spec', 'sourceRef', name]);
  return {
    ...GIT_REPOSITORY,
    kind: field('kind') ?? '',
    name: field('name') ?? '',
    namespace: field('namespace') ?? kustomization.metadata.namespace,
  };
}

export interface FoundSource extends Source {
  /** The folders that other Kustomizations and Applications of that cluster build from the same repository. */
  otherFolders(): Promise<string[]>;
}

async function foldersBeside({ object: own, client }: Owner, url: string): Promise<string[]> {
  const [kustomizations = [], repositories = [], applications = []] = await Promise.all(
    [KUSTOMIZATION, GIT_REPOSITORY, APPLICATION].map((kind) => client.list(kind).catch(unlessRefused)),
  );
  const isOther = ({ metadata }: KubeObject): boolean => metadata.uid !== own.metadata.uid;
  const isSame = (address = ''): boolean => repositoryKey(address) === repositoryKey(url);
  const urlOf = ({ name, namespace }: ObjectRef): string | undefined =>
    stringAt(
      repositories.find(({ metadata }) => metadata.name === name && metadata.namespace === namespace),
      ['spec', 'url'],
    );
  return [
    ...kustomizations
      .filter((each) => isOther(each) && isSame(urlOf(sourceRefOf(each))))
      .map((each) => stringAt(each, ['spec', 'path'])),
    ...applications
      .filter(isOther)
      .flatMap(argoSourcesOf)
      .filter((each) => isSame(stringAt(each, ['repoURL'])))
      .map((each) => stringAt(each, ['path'])),
  ].map(toFolder);
}

/** Throws the obstacle if the object has no source that can be edited. */
export async function readSource(
  runtime: Runtime,
  cluster: ClusterRef,
  on: Write['on'],
  object: KubeObject,
): Promise<FoundSource> {
  const mark = gitOpsOwner(object);
  const { labels = {}, annotations = {} } = object.metadata;
  if (!syncsFromGit(mark)) throw obstacle('git/not-managed', object, {});
  if (mark.tool === 'Flux' && !labels[`${FLUX}/name`])
    throw obstacle('git/source-kind', object, { source: 'helm' });
  if (/^(IfNotPresent|Ignore)$/i.test(annotations[`${FLUX}/ssa`] ?? ''))
    throw obstacle('git/ignored', object, {});
  const owner = await readOwner(runtime, cluster, on, object);
  const ref = owner && mark.tool === 'Flux' ? sourceRefOf(owner.object) : undefined;
  if (ref && ref.kind !== GIT_REPOSITORY.kind)
    throw obstacle('git/source-kind', object, { source: ref.kind === 'OCIRepository' ? 'oci' : 'bucket' });
  const repository = ref && (await owner?.client.get(ref).catch(unlessRefused));
  if (!owner || (ref && !repository)) throw obstacle('git/source-unknown', object, { owner: mark });
  const source = repository ? fluxSource(owner.object, repository, object) : argoSource(owner.object, object);
  return { ...source, otherFolders: () => foldersBeside(owner, source.url) };
}
