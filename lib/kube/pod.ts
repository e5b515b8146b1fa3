import { podClaimsOf, type PodClaim } from './claim';
import { toDemands, type Demands } from './demands';
import { conditionsAt, findCondition } from './conditions';
import { controllerOf, type KubeObject, type OwnerReference, type StringMap } from './object';
import { fieldsAt, listAt, stringAt, valueAt } from '@/lib/base/path';
import { podColumns, type PodColumns } from './pod-columns';
import { containersOf } from './pod-containers';

/** What the console keeps of a Pod. A cluster may have 150,000, so every field has to earn its place. */
export interface Pod extends PodColumns {
  name: string;
  namespace: string;
  uid: string;
  createdAt?: string;
  labels: StringMap;
  /** Missing until the pod is scheduled. */
  node?: string;
  /** Why the scheduler found no node, in its own words. */
  schedulerMessage?: string;
  /** The kubelet's words for why a container does not start. */
  waitingMessage?: string;
  phase: string;
  /** The condition Ready, which is what a disruption budget counts. */
  ready: boolean;
  deleting: boolean;
  /** Only while it is being deleted. `dueAt` is when its grace period ends. */
  deletion?: { dueAt: string; finalizers: string[] };
  /** Its controller. */
  owner?: Pick<OwnerReference, 'kind' | 'name' | 'uid'>;
  /** The API server's copy of a static pod, which only the kubelet can stop. */
  mirror: boolean;
  /** Whether it has local data that goes with it. */
  emptyDir: boolean;
  /** Apart from `demands`, which the replicas of a StatefulSet can then share. */
  claims?: PodClaim[];
  /** Directories of its node that it may write to. */
  hostPaths?: string[];
  /** In seconds since 1970. Of two pods with one priority, preemption spares the older. */
  startedAt?: number;
  qos?: string;
  /** What it asks of a node. `demands.requests` are its effective requests. */
  demands: Demands;
}

/** Types of `hostPath` that hold no data. */
const DEVICES = ['Socket', 'CharDevice'];

function writableHostPathsOf(podSpec: unknown): string[] | undefined {
  const isWritten = (name: unknown): boolean =>
    [...listAt(podSpec, ['initContainers']), ...listAt(podSpec, ['containers'])]
      .flatMap((container) => listAt(container, ['volumeMounts']))
      .some((mount) => valueAt(mount, ['name']) === name && valueAt(mount, ['readOnly']) !== true);
  const paths = listAt(podSpec, ['volumes']).flatMap((volume) => {
    const path = stringAt(volume, ['hostPath', 'path']);
    const holdsData = path && !DEVICES.includes(stringAt(volume, ['hostPath', 'type']) ?? '');
    return holdsData && isWritten(valueAt(volume, ['name'])) ? path : [];
  });
  return paths.length > 0 ? paths : undefined;
}

function waitingMessageOf(pod: KubeObject): string | undefined {
  const { inits, apps } = containersOf(pod);
  return [...inits, ...apps].find(({ waiting }) => waiting?.message)?.waiting?.message;
}

export function toPod(object: KubeObject): Pod {
  const { name, namespace = '', uid = '', labels = {}, annotations = {} } = object.metadata;
  const { deletionTimestamp, finalizers = [] } = object.metadata;
  const spec = fieldsAt(object, ['spec']) ?? {};
  const owner = controllerOf(object);
  const columns = podColumns(object);
  const conditions = conditionsAt(object);
  const startTime = stringAt(object, ['status', 'startTime']);
  // Spelled out, because an object built by spreading takes more memory.
  return {
    name,
    namespace,
    uid,
    createdAt: object.metadata.creationTimestamp,
    labels,
    node: stringAt(spec, ['nodeName']),
    waitingMessage: columns.status === 'Running' ? undefined : waitingMessageOf(object),
    schedulerMessage: findCondition(conditions, 'PodScheduled')?.message || undefined,
    phase: stringAt(object, ['status', 'phase']) ?? 'Unknown',
    ready: findCondition(conditions, 'Ready')?.status === 'True',
    deleting: !!deletionTimestamp,
    deletion: deletionTimestamp ? { dueAt: deletionTimestamp, finalizers } : undefined,
    owner: owner && { kind: owner.kind, name: owner.name, uid: owner.uid },
    mirror: 'kubernetes.io/config.mirror' in annotations,
    emptyDir: listAt(spec, ['volumes']).some((volume) => fieldsAt(volume, ['emptyDir'])),
    claims: podClaimsOf(spec, name),
    hostPaths: writableHostPathsOf(spec),
    startedAt: startTime ? Date.parse(startTime) / 1000 : undefined,
    qos: stringAt(object, ['status', 'qosClass']),
    demands: toDemands(spec, object.status, labels),
    status: columns.status,
    readyContainers: columns.readyContainers,
    containers: columns.containers,
    restarts: columns.restarts,
    lastRestartAt: columns.lastRestartAt,
  };
}

/** A finished pod holds no room on its node, and no budget protects it. */
export function isFinished({ phase }: Pick<Pod, 'phase'>): boolean {
  return phase === 'Succeeded' || phase === 'Failed';
}

/** A gated pod has not been offered to the scheduler yet. */
export function awaitsNode({ node, status }: Pod): boolean {
  return !node && status === 'Pending';
}

export type Health = 'running' | 'completed' | 'trouble';

/** A pod that ran to its end is not Running, and is no trouble either. */
export function healthOf({ status, phase }: Pick<Pod, 'status' | 'phase'>): Health {
  if (phase === 'Succeeded') return 'completed';
  return status === 'Running' ? 'running' : 'trouble';
}
