/** From the files on the command line to the objects to review, and the cluster that they are about. */
import { difference, partition, uniqBy } from 'es-toolkit';
import { CLUSTER_CLASS, isKind } from '@/lib/capi/api';
import { heldPodsIn } from '@/lib/capi/messages';
import { claimOf, clustersOf, isClusterApi } from '@/lib/capi/ownership';
import { nameOf } from '@/lib/features/resources/describe';
import { firstRepeated } from '@/lib/features/resources/manifests';
import { BUDGET } from '@/lib/kube/budgets';
import { clusterKey, isLocal, LOCAL_CLUSTER, type ClusterRef } from '@/lib/kube/cluster-ref';
import { whyNotCustom } from '@/lib/kube/custom-kinds';
import { refOf, type KubeObject } from '@/lib/kube/object';
import { withValue } from '@/lib/base/path';
import { nameList } from '@/lib/base/text';
import type { Session } from '@/server/fleet/session';
import { readMachines } from '@/server/readers/fresh-machines';
import { clustersAround, readCustomObject } from '@/server/readers/resources';
import { readClassUsers } from '@/server/readers/cluster-classes';
import { readManifestFiles, type FileManifest } from './manifest-files';
import type { Invocation } from './subcommand';

export interface Selection {
  cluster: ClusterRef;
  manifests: FileManifest[];
  /** From the earlier state of the files. */
  earlier: KubeObject[];
  skipped: { object: string; reason: string }[];
}

async function inNamespace(
  manifest: FileManifest,
  { flags, session, cluster }: Invocation<unknown>,
): Promise<FileManifest> {
  const ref = refOf(manifest.object);
  const resource = await session().fleet.management.api.discovery.resolve(ref);
  let namespace = resource?.namespaced === false ? undefined : ref.namespace || flags.namespace;
  if (resource?.namespaced && !namespace) {
    const home = flags.cluster ?? (await cluster());
    namespace = isLocal(home) ? 'default' : home.namespace;
  }
  return { ...manifest, object: withValue(manifest.object, ['metadata', 'namespace'], namespace) };
}

/** A partial manifest may leave out its cluster's name, which the live object then gives. */
async function ownersOf(session: Session, manifests: FileManifest[]): Promise<ClusterRef[][]> {
  const objects = manifests.map(({ object }) => object);
  const clusters = await clustersAround(session, objects);
  const owners: ClusterRef[][] = [];
  for (const object of objects) {
    // A class is a part of no one cluster. Any review of it names all that use it.
    if (isKind(object, CLUSTER_CLASS)) {
      owners.push([]);
      continue;
    }
    const own = clustersOf(claimOf(object), clusters);
    const live =
      own.length === 0 && isClusterApi(refOf(object)) && (await readCustomObject(session, refOf(object)));
    owners.push(live ? clustersOf(claimOf(live), clusters) : own);
  }
  return owners;
}

async function firstClassUser(
  session: () => Session,
  manifests: FileManifest[],
): Promise<ClusterRef | undefined> {
  if (manifests.length === 0) return undefined;
  const { users } = await readClassUsers(
    session(),
    manifests.map(({ object }) => object),
  );
  return users[0];
}

/** A budget is no custom resource. It is reviewed while a drain waits for it, since a change can then destroy a machine. */
async function holdingBudgets(
  budgets: FileManifest[],
  session: Session,
  cluster: ClusterRef,
): Promise<FileManifest[]> {
  if (isLocal(cluster)) return [];
  const held = (await readMachines(session, cluster)).flatMap(({ unsettled }) =>
    heldPodsIn(unsettled?.deletion?.condition?.message),
  );
  return budgets.filter(({ object: { metadata } }) =>
    held.some(
      ({ namespace, budget }) => budget === metadata.name && namespace === (metadata.namespace ?? 'default'),
    ),
  );
}

async function readObjects(
  paths: string[],
  invocation: Invocation<unknown>,
): Promise<{ custom: FileManifest[]; builtIn: FileManifest[] }> {
  const [builtIn, others] = partition(
    await readManifestFiles(paths, invocation.terminal),
    ({ object }) => !!whyNotCustom(refOf(object)),
  );
  const custom: FileManifest[] = [];
  for (const manifest of others) custom.push(await inNamespace(manifest, invocation));
  const repeated = firstRepeated(custom);
  if (repeated)
    throw new Error(
      `${repeated.file}, line ${repeated.lineOf([])}: ${nameOf(repeated.object)} is there twice. Remove one.`,
    );
  return { custom, builtIn };
}

/** One for each cluster that the files touch, or only that of `--cluster`. */
export async function selectManifests(
  paths: string[],
  earlierPaths: string[],
  invocation: Invocation<unknown>,
): Promise<Selection[]> {
  const { flags, session } = invocation;
  const { custom, builtIn } = await readObjects(paths, invocation);
  const { custom: earlier } = await readObjects(earlierPaths, invocation);
  const all = [...custom, ...earlier];
  const found = all.length > 0 ? await ownersOf(session(), all) : [];
  const owners = new Map(all.map((manifest, index) => [manifest, (found[index] ?? []).map(clusterKey)]));
  const touched = uniqBy(found.flat(), clusterKey);
  const named =
    flags.cluster &&
    (touched.find((each) => clusterKey(each) === clusterKey(flags.cluster ?? each)) ??
      (await invocation.cluster()));
  const clusters = named
    ? [named]
    : touched.length > 0
      ? touched
      : [(await firstClassUser(session, custom)) ?? LOCAL_CLUSTER];

  const budgets = builtIn.filter(({ object }) => isKind(object, BUDGET));
  const holding = await Promise.all(
    clusters.map(async (cluster) => (budgets.length > 0 ? holdingBudgets(budgets, session(), cluster) : [])),
  );
  const isPartOf = (manifest: FileManifest, cluster: ClusterRef): boolean => {
    const own = owners.get(manifest) ?? [];
    // A template that no group names yet belongs with the groups of its namespace that may be about to.
    const neighbours = clusters.filter(({ namespace }) => namespace === manifest.object.metadata.namespace);
    return own.length > 0
      ? own.includes(clusterKey(cluster))
      : (neighbours.length > 0 ? neighbours : clusters.slice(0, 1)).includes(cluster);
  };
  const skipped = [
    ...difference(builtIn, holding.flat()).map(({ object }) => ({
      object: nameOf(object),
      reason: whyNotCustom(refOf(object)) ?? '',
    })),
    ...custom
      .filter((manifest) => !clusters.some((cluster) => isPartOf(manifest, cluster)))
      .map((manifest) => ({
        object: nameOf(manifest.object),
        reason: `It is part of ${nameList(owners.get(manifest) ?? [])}.`,
      })),
  ];
  const selections = clusters.map((cluster, index) => ({
    cluster,
    manifests: [...custom.filter((manifest) => isPartOf(manifest, cluster)), ...(holding[index] ?? [])],
    earlier: earlier.filter((manifest) => isPartOf(manifest, cluster)).map(({ object }) => object),
    skipped: index === 0 ? skipped : [],
  }));
  if (selections.some(({ manifests, earlier: old }) => manifests.length + old.length > 0)) return selections;
  throw new Error(
    `There is nothing to review. ${skipped[0] ? `${skipped[0].object}: ${skipped[0].reason}` : 'The folder has no Kubernetes object.'}`,
  );
}
