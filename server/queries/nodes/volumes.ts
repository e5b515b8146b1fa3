import type { z } from 'zod';
import type { nodeVolumesQuerySchema } from '@/lib/features/nodes/queries';
import { nameOfVolume, volumeRowsOf, type VolumeRow } from '@/lib/features/nodes/volume-row';
import { localVolumesIn, type VolumeView } from '@/lib/foresight/volume-loss';
import type { ClusterRef } from '@/lib/kube/cluster-ref';
import { worstState } from '@/lib/kube/data-state';
import { toListing, type Listing, type ListShape } from '@/lib/kube/listing';
import type { Session } from '@/server/fleet/session';
import { readCluster } from '@/server/readers/management';
import { readParents } from '@/server/readers/pod-parents';
import { PODS } from '@/server/readers/pod-watch';
import { readStorage } from '@/server/readers/storage';
import { readNodes } from '@/server/readers/workload';
import { noSuchNode } from './node';

const SHAPE: ListShape<VolumeRow> = {
  search: ({ claim, volume, path }) => [claim, volume, path],
  sorts: { name: nameOfVolume, bytes: ({ bytes }) => bytes },
};

export async function listNodeVolumes(
  session: Session,
  cluster: ClusterRef,
  query: z.infer<typeof nodeVolumesQuerySchema>,
): Promise<Listing<VolumeRow>> {
  const { store } = session.fleet.workload(cluster);
  const [{ view: managed }, { nodes, state: nodesState }, pods, { parentOf }, { storage, volumesState }] =
    await Promise.all([
      readCluster(session, cluster),
      readNodes(session, cluster),
      store.read(session.caller, PODS),
      readParents(store, session.caller),
      readStorage(session, cluster),
    ]);
  const state = worstState(nodesState, volumesState, pods.state);
  if (!nodes) return toListing(undefined, state, query, SHAPE);
  if (!nodes.named(query.node)) throw noSuchNode(cluster, query.node);
  const view: VolumeView = {
    nodes: nodes.all(),
    podsOn: (node) => pods.by('node', node),
    podsIn: (namespace) => pods.by('namespace', namespace),
    parentOf,
    storage,
  };
  const scopes = managed?.groups.map((group) => ({ group, objects: managed.objects })) ?? [];
  return toListing(volumeRowsOf(query.node, localVolumesIn(view, scopes), view), state, query, SHAPE);
}
