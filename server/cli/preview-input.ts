/** From the files on the command line to the objects to review, and the cluster that they are about. */
import { claimOf, clustersOf, isClusterApi } from '@/lib/capi/ownership';
import { nameOf } from '@/lib/changes/resource/describe';
import { firstRepeated, readManifests, type Manifest } from '@/lib/changes/resource/manifests';
import { clusterKey, isLocal, LOCAL_CLUSTER, type ClusterRef } from '@/lib/cluster-ref';
import { whyNotCustom } from '@/lib/kube/custom-kinds';
import { refOf } from '@/lib/kube/object';
import { withValue } from '@/lib/kube/path';
import { nameList } from '@/lib/text';
import type { Session } from '@/server/auth/session';
import { clustersAround, readCustomObject } from '@/server/changes/resource-reads';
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
    const own = clustersOf(claimOf(object), clusters);
    const live =
      own.length === 0 && isClusterApi(refOf(object)) && (await readCustomObject(session, refOf(object)));
    owners.push(live ? clustersOf(claimOf(live), clusters) : own);
  }
  return owners;
}

export async function selectManifests(files: string[], invocation: Invocation<unknown>): Promise<Selection> {
  const { flags, terminal, session } = invocation;
  const skipped: Selection['skipped'] = [];
  const custom: FileManifest[] = [];
  for (const file of files) {
    for (const manifest of await readFile(file, terminal)) {
      const reason = whyNotCustom(refOf(manifest.object));
      if (reason) skipped.push({ object: nameOf(manifest.object), reason });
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
      : (flags.cluster ?? owners.flat()[0] ?? LOCAL_CLUSTER);

  const manifests = custom.filter(({ object }, index) => {
    const own = (owners[index] ?? []).map(clusterKey);
    const isForeign = own.length > 0 && !own.includes(clusterKey(cluster));
    if (isForeign) skipped.push({ object: nameOf(object), reason: `It is part of ${nameList(own)}.` });
    return !isForeign;
  });
  const [first] = skipped;
  if (manifests.length === 0)
    throw new Error(`There is nothing to review. ${first?.object}: ${first?.reason}`);
  return { cluster, manifests, skipped };
}
