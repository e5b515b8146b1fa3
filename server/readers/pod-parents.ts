import { controllerOf, type GroupKind } from '@/lib/kube/object';
import type { Pod } from '@/lib/kube/pod';
import type { Caller } from '@/server/kube/caller';
import type { Store, Watch } from '@/server/store/store';
import { METADATA_MESSAGE } from './pod-message';

/** Controllers of pods that are themselves made by the workload which people know. */
const GO_BETWEENS: GroupKind[] = [
  { group: 'apps', kind: 'ReplicaSet' },
  { group: 'batch', kind: 'Job' },
];

interface GoBetween {
  uid?: string;
  owner: Pod['owner'];
  /** Whether its name lacks its owner's, which is rare. */
  isNamedApart: boolean;
}

function owners(kind: GroupKind): Watch<GoBetween, 'naming'> {
  return {
    id: `owners ${kind.group}/${kind.kind}`,
    kind,
    message: METADATA_MESSAGE,
    project(object) {
      const { uid, name } = object.metadata;
      const owner = controllerOf(object);
      return { uid, owner, isNamedApart: !name.includes(owner?.name ?? '') };
    },
    indexes: { naming: ({ isNamedApart }) => (isNamedApart ? 'apart' : undefined) },
  };
}

interface Parents {
  /** A pod's workload. Where ReplicaSets or Jobs cannot be listed, the pod's own controller stands in. */
  parentOf: (pod: Pod) => Pod['owner'];
  /** The workloads whose names cannot be found in those of their ReplicaSets or Jobs. */
  namedApart: () => string[];
}

export async function readParents(store: Store, caller: Caller): Promise<Parents> {
  const collections = new Map(
    await Promise.all(
      GO_BETWEENS.map(async (kind) => [kind.kind, await store.read(caller, owners(kind))] as const),
    ),
  );
  // A search asks for every pod's parent, and siblings come in a row.
  let last: { owner?: Pod['owner']; parent?: Pod['owner'] } = {};
  return {
    parentOf({ owner, namespace }) {
      if (owner === last.owner) return last.parent;
      const between = owner && collections.get(owner.kind)?.get(owner.name, namespace);
      last = { owner, parent: (between?.uid === owner?.uid && between?.owner) || owner };
      return last.parent;
    },
    namedApart: () =>
      [...collections.values()]
        .flatMap((each) => each.by('naming', 'apart'))
        .flatMap(({ owner }) => owner?.name ?? []),
  };
}
