/** From the files on the command line to the objects to review, and the cluster that they are about. */
import { difference } from 'es-toolkit';
import { CLUSTER_CLASS, isKind } from '@/lib/capi/api';
import { heldPodsIn } from '@/lib/capi/messages';
import { claimOf, clustersOf, isClusterApi } from '@/lib/capi/ownership';
import { nameOf } from '@/lib/features/resources/describe';
import { firstRepeated, readManifests, type Manifest } from '@/lib/features/resources/manifests';
import { BUDGET } from '@/lib/kube/budgets';
import { clusterKey, isLocal, LOCAL_CLUSTER, type ClusterRef } from '@/lib/kube/cluster-ref';
import { whyNotCustom } from '@/lib/kube/custom-kinds';
import { refOf } from '@/lib/kube/object';
import { withValue } from '@/lib/base/path';
import { nameList } from '@/lib/base/text';
import type { Session } from '@/server/fleet/session';
import { readMachines } from '@/server/readers/fresh-machines';
import { clustersAround, readCustomObject } from '@/server/readers/resources';
import { readClassUsers } from '@/server/readers/cluster-classes';
import { readInput } from './input';
import type { Invocation } from './subcommand';
import type { Terminal } from './terminal';

export interface FileManifest extends Manifest {
  file: string;
}

export interface Selection {
  cluster: ClusterRef;
  manifests: FileManifest[];
  skipped: { object: string; reason: string }[];
}

async function readFile(file: string, terminal: Terminal): Promise<FileManifest[]> {
  const { name, text } = await readInput(file, terminal);
  const read = readManifests(text);
  if ('problem' in read) throw new Error(`${name}, line ${read.problem.line}: ${read.problem.message}`);
  if (read.manifests.length === 0) throw new Error(`There is no object in ${name}.`);
  return read.manifests.map((manifest) => ({ ...manifest, file: name }));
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

export async function selectManifests(files: string[], invocation: Invocation<unknown>): Promise<Selection> {
  const { flags, terminal, session } = invocation;
  const custom: FileManifest[] = [];
  const builtIn: FileManifest[] = [];
  for (const file of files) {
    for (const manifest of await readFile(file, terminal)) {
      if (whyNotCustom(refOf(manifest.object))) builtIn.push(manifest);
      else custom.push(await inNamespace(manifest, invocation));
    }
  }
  const repeated = firstRepeated(custom);
  if (repeated)
    throw new Error(
      `${repeated.file}, line ${repeated.lineOf([])}: ${nameOf(repeated.object)} is there twice. Remove one.`,
    );

  const owners = custom.length > 0 ? await ownersOf(session(), custom) : [];
  const keys = [...new Set(owners.flat().map(clusterKey))];
  if (!flags.cluster && keys.length > 1)
    throw new Error(`These objects are part of ${nameList(keys, 10)}. Choose one with --cluster.`);
  const isKnown = flags.cluster && keys.includes(clusterKey(flags.cluster));
  const cluster =
    flags.cluster && !isKnown
      ? await invocation.cluster()
      : (flags.cluster ?? owners.flat()[0] ?? (await firstClassUser(session, custom)) ?? LOCAL_CLUSTER);

  const budgets = builtIn.filter(({ object }) => isKind(object, BUDGET));
  const holding = budgets.length > 0 ? await holdingBudgets(budgets, session(), cluster) : [];
  const skipped = difference(builtIn, holding).map(({ object }) => ({
    object: nameOf(object),
    reason: whyNotCustom(refOf(object)) ?? '',
  }));
  const manifests = custom.filter(({ object }, index) => {
    const own = (owners[index] ?? []).map(clusterKey);
    const isForeign = own.length > 0 && !own.includes(clusterKey(cluster));
    if (isForeign) skipped.push({ object: nameOf(object), reason: `It is part of ${nameList(own)}.` });
    return !isForeign;
  });
  manifests.push(...holding);
  const [first] = skipped;
  if (manifests.length === 0)
    throw new Error(`There is nothing to review. ${first?.object}: ${first?.reason}`);
  return { cluster, manifests, skipped };
}
