/** The ways in which a group can be stuck before the change. */
import { SIMULATE } from '@/sandbox/annotations';
import { DELETE_MACHINE, PRE_DRAIN_HOOK } from '@/sandbox/api/names';
import { ZONES } from '@/sandbox/provider/machines';
import { providerFault } from '@/testing/groups';

export const HOLDER = 'holder';
export const HOOK = `${PRE_DRAIN_HOOK}/backup`;

/** Merge patches for the group, and for one of its machines and that machine's node. */
export interface Patches {
  machine?: object;
  node?: object;
  group?: object;
}

export interface Situation {
  /** What is tried on such a group: its cures, and ordinary changes. */
  changes: readonly [string, ...string[]];
  /** Whether the machine first gets a pod with a local volume, which its budget never lets go. */
  hasHolder?: boolean;
  arrange(replicas: number): Patches;
  /** What the referee does when the change is held up by it, as its operator would in the end. */
  lift?: Patches;
}

const annotated = (annotations: object): object => ({ metadata: { annotations } });
const ofMachines = (spec: object, more?: object): object => ({ spec: { ...more, template: { spec } } });

export const SITUATIONS = {
  'drain held by a budget': {
    changes: ['skip the drain', 'delete the pod', 'skip the drain', 'scale up', 'resize'],
    hasHolder: true,
    arrange: (replicas) => ({
      machine: annotated({ [DELETE_MACHINE]: '' }),
      group: { spec: { replicas: replicas - 1 } },
    }),
    lift: { machine: annotated({ 'machine.cluster.x-k8s.io/exclude-node-draining': '' }) },
  },
  'deletion held by a hook': {
    changes: ['remove the hook'],
    arrange: (replicas) => ({
      machine: annotated({ [DELETE_MACHINE]: '', [HOOK]: 'backup' }),
      group: { spec: { replicas: replicas - 1 } },
    }),
  },
  paused: {
    changes: ['resize', 'scale down', 'replace'],
    arrange: () => ({ group: { spec: { paused: true } } }),
    lift: { group: { spec: { paused: false } } },
  },
  'paused with a rollout due': {
    changes: ['resume'],
    arrange: () => ({ group: ofMachines({ failureDomain: ZONES[1] }, { paused: true }) }),
  },
  'provider fails': {
    changes: ['replace', 'scale up', 'scale down', 'drain'],
    arrange: (replicas) => ({
      group: {
        spec: {
          ...(providerFault({ error: 'no host has room' }) as { spec: object }).spec,
          replicas: replicas + 1,
        },
      },
    }),
    lift: { group: providerFault({}) },
  },
  'template missing': {
    changes: ['repoint the template'],
    arrange: (replicas) => ({
      group: ofMachines({ infrastructureRef: { name: 'missing' } }, { replicas: replicas + 1 }),
    }),
  },
  'version too old': {
    changes: ['set the version'],
    arrange: (replicas) => ({ group: ofMachines({ version: 'v1.33.5' }, { replicas: replicas + 1 }) }),
  },
  'node unreachable': {
    changes: ['replace the bad node', 'replace'],
    arrange: () => ({ node: annotated({ [SIMULATE.nodeReady]: 'Unknown' }) }),
  },
  'node cordoned': {
    changes: ['scale down', 'drain', 'resize', 'replace'],
    arrange: () => ({ node: { spec: { unschedulable: true } } }),
  },
} as const satisfies Record<string, Situation>;

export type SituationName = keyof typeof SITUATIONS;
