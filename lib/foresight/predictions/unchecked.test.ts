import { range } from 'es-toolkit';
import { describe, expect, test } from 'vitest';
import { reviewOf } from '@/testing/foresight/review';
import {
  changeWeb,
  CLAIMED_VOLUME,
  DRAIN,
  FORBIDDEN,
  GOLD,
  LOCAL_DATA,
  NO_SCHEDULE,
  ROLLOUT,
  SCALE_DOWN,
  TIED_WEB,
} from '@/testing/foresight/samples';
import type { NeighbourRow } from '@/testing/foresight/tables';
import type { NotChecked } from '@/lib/foresight/prediction';
import { subjectKey } from '@/lib/foresight/subjects';
import { describeForesight } from '@/lib/foresight/wording';

const api = { name: 'api', on: ['web-1', 'web-2'] };
const inZone = { ...api, podSpec: { nodeSelector: { 'topology.kubernetes.io/zone': 'east' } } };
const manyTied = (machines: number) => ({ ...TIED_WEB, machines, labels: GOLD });

/** No two pods select the same, and none finds a node, so each has to look at all of them. */
const differentPods = (amount: number) =>
  range(amount).map((index) => ({
    name: `app${index}`,
    on: ['web-1'],
    podSpec: { nodeSelector: { own: `${index}` } },
  }));

const ROWS: Record<NotChecked['kind'], NeighbourRow & { line: string }> = {
  pods: {
    when: 'a change in place meets pods that cannot be read',
    scenario: { unreadable: FORBIDDEN, change: changeWeb({ taints: [NO_SCHEDULE] }) },
    line: 'the effect on pods. You may not list them.',
    unless: 'the change cannot touch a pod',
    neighbour: { change: changeWeb({ taints: [{ ...NO_SCHEDULE, effect: 'PreferNoSchedule' }] }) },
  },
  budgets: {
    when: 'pods are evicted, and budgets cannot be read',
    scenario: { workloads: [api], gaps: { budgets: FORBIDDEN }, change: DRAIN },
    line: 'disruption budgets. You may not list them.',
    unless: 'no budget is asked',
    neighbour: { change: { deletes: ['Node/web-1'] } },
  },
  'daemon-sets': {
    when: 'nodes come, and DaemonSets cannot be read',
    scenario: { workloads: [api], gaps: { daemonSets: FORBIDDEN }, change: ROLLOUT },
    line: 'the room that DaemonSets take on new nodes. You may not list them.',
    unless: 'no node comes',
    neighbour: { change: DRAIN },
  },
  'too-many-pods': {
    when: 'one simulation is too much work',
    scenario: { groups: [{ name: 'web', machines: 2_500 }], workloads: differentPods(2_500), change: DRAIN },
    line: 'whether the pods fit. There are too many different ones to work it out.',
    unless: 'as many pods ask for the same',
    neighbour: {
      workloads: [{ name: 'app', on: range(2_500).map(() => 'web-1'), podSpec: { nodeSelector: GOLD } }],
    },
  },
  'choice-of-machines': {
    when: 'Cluster API has more choices than can be played, and pods select their nodes',
    scenario: {
      groups: [manyTied(30)],
      workloads: [{ ...api, podSpec: { nodeSelector: GOLD } }],
      change: changeWeb({ replicas: 28 }),
    },
    line: 'every choice of machines. Cluster API may remove any of them, so this review assumes that it removes the busiest.',
    unless: 'every choice was played',
    neighbour: { groups: [manyTied(4)], change: changeWeb({ replicas: 2 }) },
  },
  'drain-rules': {
    when: 'Cluster API drains, and its rules cannot be read',
    scenario: { workloads: [api], gaps: { drainRules: FORBIDDEN }, change: ROLLOUT },
    line: 'MachineDrainRules, which can skip a pod or wait for it. You may not list them.',
    unless: 'the console drains',
    neighbour: { change: DRAIN },
  },
  'zone-of-new-nodes': {
    when: 'a pod needs a zone, and a group without a failure domain has nodes in several',
    scenario: {
      workloads: [{ ...inZone, on: ['web-1'] }],
      groups: [{ name: 'web', machines: [{ zone: 'east' }, { zone: 'west' }] }],
      change: ROLLOUT,
    },
    subjects: ['MachineDeployment//web'],
    line: 'the zones of the new nodes of web. Some pods depend on the zone, and without a failure domain the provider chooses it.',
    unless: 'no pod cares',
    neighbour: { workloads: [api] },
  },
  'labels-of-new-nodes': {
    when: 'a stranded pod selects a label that was put on by hand',
    scenario: {
      groups: [{ name: 'web', manualLabels: GOLD }],
      workloads: [{ ...api, podSpec: { nodeSelector: GOLD } }],
      change: ROLLOUT,
    },
    line: 'whether anything puts node.cluster.x-k8s.io/tier on new nodes. Their group does not.',
    unless: 'the pod is stranded for lack of room',
    neighbour: { workloads: [{ ...api, cpu: 3 }], change: changeWeb({ cpus: 2 }) },
  },
  constraints: {
    when: 'a pod that moves has a claim, and volumes cannot be read',
    scenario: {
      workloads: [{ ...api, podSpec: CLAIMED_VOLUME }],
      gaps: { volumes: FORBIDDEN },
      change: DRAIN,
    },
    subjects: ['Deployment/shop/api'],
    line: 'volumes, for 1 pod of shop/api.',
    unless: 'every node can mount its volume',
    neighbour: { workloads: [{ ...api, podSpec: LOCAL_DATA }] },
  },
  'room-on-new-nodes': {
    when: 'the new template does not tell its size',
    scenario: { workloads: [api], change: changeWeb({ cpus: null }) },
    subjects: ['MachineDeployment//web'],
    line: 'whether the pods fit on the new nodes of web. It is not known how much room those have.',
    unless: 'it does',
    neighbour: { change: changeWeb({ cpus: 8 }) },
  },
  'machine-size': {
    when: 'machines of an unknown size are added',
    scenario: { groups: [{ name: 'web', cpus: null }], change: changeWeb({ replicas: 3 }) },
    subjects: ['MachineDeployment//web'],
    line: 'the vCPUs and memory needed. The size of the machines of web is not known.',
    unless: 'they are removed',
    neighbour: { change: SCALE_DOWN },
  },
  'nodes-of-pool': {
    when: 'a MachinePool without Machines shrinks',
    scenario: {
      groups: [{ name: 'web', kind: 'MachinePool', machines: 0, replicas: 2 }],
      change: SCALE_DOWN,
    },
    subjects: ['MachinePool//web'],
    line: 'the effect on pods, since the provider chooses which nodes of web go.',
    unless: 'it has Machines',
    neighbour: { groups: [{ name: 'web', kind: 'MachinePool' }] },
  },
};

describe.each(Object.entries(ROWS))(
  '%s',
  (kind, { when, scenario, subjects = [], line, unless, neighbour }) => {
    test(`is named as not checked when ${when}`, () => {
      const { foresight } = reviewOf(scenario);
      const unchecked = foresight.unchecked.filter((each) => each.kind === kind);
      expect(unchecked.map((each) => each.subjects.map(subjectKey))).toEqual([subjects]);
      expect(describeForesight({ ...foresight, unchecked }).unchecked).toEqual([`Not checked: ${line}`]);
    });

    test('is a warning, unless it cannot change what happens', () => {
      const { predictions } = reviewOf(scenario).foresight;
      const severity = kind === 'machine-size' ? 'info' : 'warning';
      expect(predictions).toContainEqual(
        expect.objectContaining({ severity, params: { what: expect.objectContaining({ kind }) } }),
      );
    });

    test(`is not named when ${unless}`, () => {
      const { unchecked } = reviewOf({ ...scenario, ...neighbour }).foresight;
      expect(unchecked.map((each) => each.kind)).not.toContain(kind);
    });
  },
);
