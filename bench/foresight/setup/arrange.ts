/** Sets a case up in the sandbox, and takes it away again. */
import { uniq } from 'es-toolkit';
import { tolerate } from '@/sandbox/kube/client';
import { isTrue } from '@/sandbox/kube/conditions';
import type { Node, Pod } from '@/sandbox/kube/core';
import { isDeleting, labelOf } from '@/sandbox/kube/object';
import { HOSTNAME } from '@/sandbox/storage/drivers';
import { CLAIM } from '@/sandbox/storage/volumes';
import type { AppCase, Case } from '@/bench/foresight/cases/case';
import { HOLDER, type Patches, type Situation, SITUATIONS } from '@/bench/foresight/cases/situations';
import { groupsAreDone } from '@/bench/foresight/referee/follow';
import { observe } from '@/bench/foresight/referee/outcome';
import { type CaseWatcher, STILL_MS } from '@/bench/foresight/referee/watcher';
import { CORE, type World } from '@/bench/foresight/world';
import { createGroups, removeGroups } from './groups';
import { drainRulesOf, manifestsOf, namespaceOf } from './manifests';

export interface Arranged {
  node: string;
  stuckNode: string;
  liftSituation?: () => Promise<unknown>;
}

const namespacesOf = ({ name, apps }: Case): string[] =>
  uniq([name, ...apps.map(({ namespace }) => namespace)]);

async function deploy(world: World, caseName: string, apps: AppCase[]): Promise<void> {
  for (const app of apps) {
    for (const rule of drainRulesOf(caseName, app)) await world.management.create(rule);
    // Apps may share a claim.
    for (const object of manifestsOf(caseName, app)) await world.workload.create(object).catch(tolerate(409));
  }
}

async function patch({ management }: World, group: string, machine: string, patches: Patches): Promise<void> {
  if (patches.machine) await management.patch(CORE, 'Machine', machine, patches.machine).catch(tolerate(404));
  if (patches.node) await management.patch('v1', 'Node', machine, patches.node);
  if (patches.group)
    await management.patch(CORE, 'MachineDeployment', group, patches.group).catch(tolerate(404));
}

const holderOn = (caseName: string, node: string): AppCase => ({
  name: HOLDER,
  namespace: caseName,
  kind: 'StatefulSet',
  replicas: 1,
  budgets: [{ maxUnavailable: 0 }],
  volume: { storageClass: 'local' },
  needs: { [HOSTNAME]: node },
});

/** A machine's node has the machine's name. */
async function firstGroupsNodes(watcher: CaseWatcher, { name, groups }: Case): Promise<string[]> {
  const isStarting = ({ spec }: Node): boolean =>
    !!spec.taints?.some(({ key }) => /\/(not-ready|uninitialized)$/.test(key));
  const isUp = (): boolean =>
    watcher.list('MachineDeployment').length === groups.length &&
    groupsAreDone(watcher) &&
    watcher.list('Machine').every((machine) => isTrue(machine, 'Available')) &&
    !watcher.list<Node>('Node').some(isStarting);
  await watcher.rest('the machines', () => 0, isUp);
  return observe(watcher.world, name).machines.flatMap((machine) =>
    machine.group === name ? machine.name : [],
  );
}

export async function arrange(watcher: CaseWatcher, testCase: Case): Promise<Arranged> {
  const { world } = watcher;
  const { name, apps, variant, groups } = testCase;
  const situation: Situation | undefined = testCase.situation && SITUATIONS[testCase.situation];
  await createGroups(world, testCase);
  for (const namespace of namespacesOf(testCase)) await world.workload.create(namespaceOf(name, namespace));
  const nodes = await firstGroupsNodes(watcher, testCase);
  const [node = '', stuckNode = ''] = [0, 1].map((offset) => nodes[(variant + offset) % nodes.length]);
  const hasPods = (app: string): boolean =>
    watcher.list<Pod>('Pod').some((pod) => labelOf(pod, 'app') === app);
  const getStuck = (): Promise<void> =>
    patch(world, name, stuckNode, situation?.arrange(groups[0].replicas) ?? {});

  if (situation?.hasHolder) {
    await deploy(world, name, [holderOn(name, stuckNode)]);
    await watcher.rest(
      'the holder',
      () => 0,
      () => watcher.list('Pod').some((pod) => isTrue(pod, 'Ready')),
    );
    await getStuck();
    await watcher.rest(
      'the drain',
      () => 0,
      () => watcher.list<Node>('Node').some(({ spec }) => spec.unschedulable),
    );
  }
  await deploy(world, name, apps);
  await watcher.rest(
    'the apps',
    () => STILL_MS.idle,
    () => apps.every((app) => app.kind === 'DaemonSet' || hasPods(app.name) || app.kind === 'Pod'),
  );
  if (situation && !situation.hasHolder) {
    await getStuck();
    await watcher.rest('the group to get stuck', () =>
      watcher.list('Machine').some(isDeleting) ? STILL_MS.draining : 2 * STILL_MS.idle,
    );
  }
  const lift = situation?.lift;
  return { node, stuckNode, liftSituation: lift && (() => patch(world, name, stuckNode, lift)) };
}

/** Cheaper than deleting the namespaces, for which Kubernetes lists every kind that there is. */
export async function clearAway(world: World, testCase: Case): Promise<void> {
  const kinds = ['MachineDrainRule', 'PodDisruptionBudget', 'Deployment', 'StatefulSet', 'DaemonSet', CLAIM];
  const objects = world
    .of(testCase.name)
    .filter(({ kind, metadata }) => kinds.includes(kind) || (kind === 'Pod' && !metadata.ownerReferences));
  for (const { apiVersion, kind, metadata } of objects)
    await world.workload.delete(apiVersion, kind, metadata.name, metadata.namespace);
  await removeGroups(world, testCase);
}
