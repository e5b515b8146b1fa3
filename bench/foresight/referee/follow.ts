/** Follows a change to its end. Whatever stalls it is noted and then lifted. */
import { maxBy, uniq } from 'es-toolkit';
import { REVISION } from '@/sandbox/api/names';
import type { CapiObject, Machine, MachineDeployment } from '@/sandbox/api/types';
import { conditionOf } from '@/sandbox/kube/conditions';
import type { Node, Pod } from '@/sandbox/kube/core';
import { annotationOf, controllerOf, isDeleting, type KubeObject, labelOf } from '@/sandbox/kube/object';
import { type Case, rackKeyOf } from '@/bench/foresight/cases/case';
import type { PreparedChange } from '@/bench/foresight/cases/changes';
import { groupNameOf, type Observation, observe, type Outcome } from './outcome';
import { type Hold, holdsOfMachine, holdsOfNode } from './stalls';
import { type CaseWatcher, STILL_MS } from './watcher';

const MOST_RESTS = 14;

export interface Following extends Omit<PreparedChange, 'change'> {
  testCase: Case;
  before: Observation;
  /** Ends what was stuck before the change. */
  liftSituation?: () => Promise<unknown>;
  cancelDrain(): Promise<unknown>;
}

function groupIsDone(watcher: CaseWatcher, group: MachineDeployment): boolean {
  const { metadata, spec, status } = group;
  const ofGroup = (object: KubeObject): boolean => groupNameOf(object) === groupNameOf(group);
  const machines = watcher.list<Machine>('Machine').filter(ofGroup);
  // Not by their condition UpToDate, which the real controller sets some seconds later.
  const newest = maxBy(watcher.list('MachineSet').filter(ofGroup), (set) =>
    Number(annotationOf(set, REVISION)),
  );
  const isCurrent = (machine: Machine): boolean =>
    spec.rollout?.strategy?.type === 'OnDelete' || controllerOf(machine)?.uid === newest?.metadata.uid;
  // Not by their condition Available, which a machine whose node is out of reach never has.
  const hasJoined = (machine: Machine): boolean => !!machine.status?.nodeRef;
  return (
    !isDeleting(group) &&
    status?.observedGeneration === metadata.generation &&
    machines.length === spec.replicas &&
    machines.every((machine) => !isDeleting(machine) && hasJoined(machine) && isCurrent(machine))
  );
}

export const groupsAreDone = (watcher: CaseWatcher): boolean =>
  watcher.list<MachineDeployment>('MachineDeployment').every((group) => groupIsDone(watcher, group)) &&
  !watcher.list('Machine').some(isDeleting);

/** The Cluster and its class are reconciled for all cases at once, so an edit of them can take a while to show. */
const topologyIsCurrent = ({ world }: CaseWatcher): boolean =>
  ['Cluster', 'ClusterClass']
    .map((kind) => world.only(kind) as CapiObject)
    .every(({ metadata, status }) => status?.observedGeneration === metadata.generation);

async function restartExcluded(
  watcher: CaseWatcher,
  { testCase, inPlace }: Following,
): Promise<Observation | undefined> {
  const nodes = watcher
    .list<Node>('Node')
    .filter((node) => labelOf(node, rackKeyOf(testCase.name)) === testCase.name);
  const excluded = testCase.apps
    .filter((app) => app.kind !== 'Pod' && inPlace?.excludes(app))
    .map(({ name }) => name);
  const pods = watcher
    .list<Pod>('Pod')
    .filter(
      (pod) =>
        excluded.includes(labelOf(pod, 'app') ?? '') &&
        nodes.some(({ metadata }) => metadata.name === pod.spec.nodeName),
    );
  if (pods.length === 0) return undefined;
  for (const { metadata } of pods)
    await watcher.world.workload.delete('v1', 'Pod', metadata.name, metadata.namespace);
  await watcher.rest('the restarted pods', () => STILL_MS.idle);
  return observe(watcher.world, testCase.name);
}

export async function follow(watcher: CaseWatcher, following: Following): Promise<Outcome> {
  const { testCase, before, inPlace } = following;
  let { drains, liftSituation } = following;
  const look = (): Observation => observe(watcher.world, testCase.name);
  const { disruptions, preempted, timeline } = watcher;
  preempted.length = 0;
  const outcome: Outcome = {
    before,
    stalls: [],
    after: before,
    disruptions,
    preempted,
    timeline,
    mostExisting: 0,
    fewestAvailable: Infinity,
  };
  watcher.onMachineChange = () => {
    const machines = look().machines.filter(({ group }) => group === testCase.name);
    outcome.mostExisting = Math.max(outcome.mostExisting, machines.length);
    outcome.fewestAvailable = Math.min(
      outcome.fewestAvailable,
      machines.filter(({ available }) => available).length,
    );
  };
  watcher.onMachineChange();

  const wasStuck = (machine: Machine): boolean =>
    !!liftSituation &&
    before.machines.some(({ name, deleting }) => deleting && name === machine.metadata.name);
  const cancel = (): Promise<unknown> => ((drains = undefined), following.cancelDrain());
  async function findHolds(): Promise<Hold[]> {
    const machines = watcher
      .list<Machine>('Machine')
      .filter((machine) => isDeleting(machine) && !wasStuck(machine));
    const found = await Promise.all(machines.map((machine) => holdsOfMachine(watcher, machine)));
    return [...found.flat(), ...(drains ? await holdsOfNode(watcher, drains, cancel) : [])];
  }
  const hasLanded = (): boolean =>
    (!testCase.fromClass || topologyIsCurrent(watcher)) &&
    (!inPlace ||
      watcher
        .list<Node>('Node')
        .every(
          (node) => labelOf(node, rackKeyOf(testCase.name)) !== testCase.name || inPlace.hasLandedOn(node),
        ));
  // Until a machine has moved, a slow controller looks like a change that moves none.
  const hasMoved = (): boolean => JSON.stringify(look().machines) !== JSON.stringify(before.machines);
  const stillMs = (): number => (groupsAreDone(watcher) && hasMoved() ? STILL_MS.idle : STILL_MS.draining);

  for (let rests = 0; rests < MOST_RESTS; rests++) {
    await watcher.rest('the change to stand still', stillMs, hasLanded);
    const [seen, changes] = [look(), timeline.length];
    const holds = await findHolds();
    if (timeline.length > changes) continue;
    if (holds.length > 0) {
      const subjects = uniq(holds.map(({ subject }) => subject));
      watcher.log(`STALL on ${subjects.join(', ')}`);
      outcome.stalls.push({ subjects, seen });
      for (const { lift } of holds) await lift();
    } else if (groupsAreDone(watcher) && !(liftSituation && testCase.situation === 'paused')) {
      return {
        ...outcome,
        after: seen,
        disruptions: { ...disruptions },
        restarted: await restartExcluded(watcher, following),
      };
    } else if (liftSituation) {
      watcher.log(`HELD by: ${testCase.situation}`);
      outcome.held = { seen, stalls: outcome.stalls.length };
      await liftSituation();
      liftSituation = undefined;
    }
  }
  const waits = watcher
    .list<Machine>('Machine')
    .flatMap((machine) => (isDeleting(machine) && conditionOf(machine, 'Deleting')?.message) || []);
  throw new Error(['The change did not come to an end.', ...waits].join(' '));
}
