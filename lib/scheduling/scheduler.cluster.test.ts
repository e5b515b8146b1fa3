// Asks the real kube-scheduler about pods that depend on other pods and on volumes. `npm run test:scheduler` asks it 9,000 times.
import { countBy, range } from 'es-toolkit';
import { expect, test } from 'vitest';
import { budgetFinder, toBudget } from '@/lib/kube/budgets';
import { toPod, type Pod } from '@/lib/kube/pod';
import { waitFor } from '@/sandbox/wait';
import type { AdminClient, Stored } from '@/testing/admin-client';
import { Island, SHARED_OBJECTS } from '@/testing/scheduling/islands';
import { schedulerOf, volume, ZONE } from '@/testing/scheduling/objects';
import {
  createNode,
  inSchedulerWords,
  nodesByReason,
  scheduledCondition,
  startReferee,
} from '@/testing/scheduling/referee';
import type { Misfit } from './fit';
import type { SchedulingPod } from './pod';
import { preempt } from './preemption';
import type { Scheduler, Verdict } from './scheduler';

const {
  islands: ISLANDS,
  rounds: ROUNDS,
  atLeast: AT_LEAST,
} = process.env.NODEDECK_PARITY
  ? { islands: 450, rounds: 20, atLeast: 100 }
  : { islands: 44, rounds: 6, atLeast: 2 };

const volumesOf = ({ namespace, claims = [] }: Pod, { state: { storage } }: Scheduler) =>
  claims.flatMap((reference) => {
    const claim = storage.claim(namespace, reference);
    return claim ? { claim, volume: storage.volumeOf(claim) } : [];
  });

/** For each rule, whether it has a say about a pod on the node that the pod got. */
const RULES = {
  spread: (pod) => !!pod.demands.spread,
  'pod-affinity': (pod) => !!pod.demands.podAffinity,
  'pod-anti-affinity': (pod) => !!pod.demands.podAntiAffinity,
  repelled: (pod, scheduler) =>
    [...scheduler.verdict(pod).misfits.values()].flat().some(({ kind }) => kind === 'repelled'),
  'volume-affinity': (...args) => volumesOf(...args).some(({ volume }) => volume?.terms),
  'no-volume': (...args) => volumesOf(...args).some(({ claim }) => !claim.bound),
  'volume-zone': (...args) =>
    volumesOf(...args).some(({ volume }) => /zone/.test(Object.keys(volume?.labels ?? {}).join())),
  'claim-in-use': (...args) =>
    volumesOf(...args).some(({ claim }) => claim.accessModes.includes('ReadWriteOncePod')),
  'volume-limit': (pod, scheduler) => {
    const { nodes, storage } = scheduler.state;
    const host = nodes.get(pod.node ?? '')?.host;
    return volumesOf(pod, scheduler).some(
      ({ volume }) => host && storage.driverOn(host, volume?.driver)?.limit,
    );
  },
} satisfies { [Kind in Misfit['kind']]?: (pod: Pod, scheduler: Scheduler) => boolean };

let clock = Date.parse('2026-03-01T12:00:00Z');

/** Each pod gets a start time of its own, or the scheduler would choose among equal victims by chance. */
function start(api: AdminClient, { metadata: { name, namespace } }: Stored): Promise<Stored> {
  const status = { startTime: new Date((clock += 1000)).toISOString() };
  return api.patch('v1', 'Pod', name, { status }, { namespace, subresource: 'status' });
}

async function createAll(api: AdminClient, objects: Stored[]): Promise<Stored[]> {
  const stored: Stored[] = [];
  for (const object of objects) {
    const { apiVersion, kind, metadata, spec, status } = object;
    const { name, namespace } = metadata;
    if (spec?.claimRef) spec.claimRef.uid = stored.at(-1)?.metadata.uid;
    let made = await (kind === 'Node' ? createNode(api, object) : api.create(object));
    if (kind === 'PersistentVolume' && !spec.claimRef)
      made = await api.patch(apiVersion, kind, name, { status }, { subresource: 'status' });
    if (kind === 'Pod') made = await start(api, made);
    if (kind === 'Pod' && metadata.finalizers) {
      await api.delete(apiVersion, kind, name, namespace);
      made = await api.get(apiVersion, kind, name, namespace);
    }
    stored.push(made);
  }
  return stored;
}

/** Plays the CSI provisioner for a pod whose node the scheduler has chosen. */
async function provision(api: AdminClient, pod: Pod, { state }: Scheduler, done: Set<string>): Promise<void> {
  for (const { name } of pod.claims?.filter((each) => !done.has(each.name)) ?? []) {
    const claim = await api.find('v1', 'PersistentVolumeClaim', name, pod.namespace);
    const host = state.nodes.get(
      claim?.metadata.annotations?.['volume.kubernetes.io/selected-node'] ?? '',
    )?.host;
    if (!claim || !host) continue;
    done.add(name);
    const { storageClassName, resources } = claim.spec;
    const { provisioner } = await api.get('storage.k8s.io/v1', 'StorageClass', storageClassName);
    await api.create(
      volume(name, {
        storageClassName,
        size: resources.requests.storage,
        claimRef: { namespace: pod.namespace, name, uid: claim.metadata.uid },
        csi: { driver: provisioner, volumeHandle: name },
        on: host.labels[ZONE] && { [ZONE]: host.labels[ZONE] },
      }),
    );
  }
}

function isDecided(pod: Stored): boolean {
  const message = scheduledCondition(pod)?.message;
  return (
    !!pod.spec.nodeName ||
    (!!message && !pod.status.nominatedNodeName && !message.includes('ephemeral volume controller'))
  );
}

/** Every node must fail for the reason that the scheduler gives. */
function expectSameReasons({ misfits }: Verdict, message: string, context: string): void {
  const byNode = [...misfits.values()];
  // A claim that cannot be used ends the attempt before any node is looked at.
  if (byNode.flat().some(({ kind }) => kind === 'claim'))
    expect(message, context).toMatch(/persistentvolume/i);
  else expect(nodesByReason(message), context).toEqual(countBy(byNode.flatMap(inSchedulerWords), String));
}

test(
  'agrees with kube-scheduler on pods that depend on other pods and on volumes',
  { timeout: ROUNDS * 60_000 },
  async () => {
    const { api, startControllers } = await startReferee();
    const islands = range(ISLANDS).map((id) => new Island(id, ROUNDS));
    const objects = await createAll(api, SHARED_OBJECTS);
    objects.push(...(await Promise.all(islands.map((island) => createAll(api, island.objects)))).flat());
    startControllers();

    // The model is made once, and from then on is only told of the pods that come and go.
    const scheduler = schedulerOf(objects);
    const { state } = scheduler;
    const budgetsOf = budgetFinder(
      objects.filter(({ kind }) => kind === 'PodDisruptionBudget').map(toBudget),
    );
    const placedOn = ({ nodes }: Island) =>
      nodes.flatMap((node) => state.nodes.get(node)?.pods.map((pod) => ({ pod, node })) ?? []);
    const provisioned = new Set<string>();
    const decisions: string[] = [];

    async function judge(stored: Stored, island: Island, present: Set<string>): Promise<void> {
      const pod = toPod(stored);
      const verdict = scheduler.verdict(pod);
      const preemption = verdict.kind === 'no-fit' ? preempt(pod, scheduler, { budgetsOf }) : undefined;
      const gone = placedOn(island).filter((each) => !present.has(each.pod.name));
      const names = (pods: SchedulingPod[]) => pods.map(({ name }) => name).sort();
      const misfits = island.nodes.map((node) => verdict.misfits.get(node));
      const context = JSON.stringify({ pod, misfits, placed: placedOn(island) });

      expect(verdict.unchecked, context).toEqual([]);
      expect(names(gone.map((each) => each.pod)), context).toEqual(names(preemption?.victims ?? []));
      if (!pod.node) {
        expect(verdict.kind, context).toBe('no-fit');
        expectSameReasons(verdict, pod.schedulerMessage ?? '', context);
        const alone = Object.keys(RULES).filter((rule) =>
          misfits.some((all) => all?.every(({ kind }) => kind === rule)),
        );
        decisions.push(...alone.map((rule) => `${rule} refuses`));
        const outranks = placedOn(island).some(
          (each) => (each.pod.demands.priority ?? 0) < (pod.demands.priority ?? 0),
        );
        if (outranks) decisions.push('preemption refuses');
        return api.delete('v1', 'Pod', pod.name, pod.namespace);
      }
      expect(verdict.kind === 'no-fit' ? [preemption?.node] : verdict.nodes, context).toContain(pod.node);
      if (preemption) decisions.push('preemption admits');
      for (const [rule, hasSay] of Object.entries(RULES))
        if (hasSay(pod, scheduler)) decisions.push(`${rule} admits`);
      for (const victim of gone) state.removePod(victim.pod, victim.node);
      state.addPod(toPod(await start(api, stored)), pod.node);
    }

    /** Keeps the island from filling up. */
    async function removeOne(island: Island): Promise<void> {
      const leaving = island.pick(...placedOn(island).filter(({ pod }) => !pod.deleting));
      if (!leaving || !island.chance(0.4)) return;
      await api.delete('v1', 'Pod', leaving.pod.name, leaving.pod.namespace);
      state.removePod(leaving.pod, leaving.node);
    }

    for (const round of range(ROUNDS)) {
      const created = await Promise.all(islands.map(({ pods }) => api.create(pods[round] as Stored)));
      const names = created.map(({ metadata }) => metadata.name);
      const listed = await waitFor(
        'the scheduler',
        async () => {
          const all = await api.list('v1', 'Pod', { namespace: '' });
          const open = all.filter((pod) => !isDecided(pod));
          await Promise.all(open.map((pod) => provision(api, toPod(pod), scheduler, provisioned)));
          expect(
            open,
            JSON.stringify(open.map(({ metadata, status }) => [metadata.name, status])),
          ).toHaveLength(0);
          return new Map(all.map((pod) => [pod.metadata.name, pod]));
        },
        300,
      );
      const present = new Set(listed.keys());
      await Promise.all(
        islands.map(async (island, index) => {
          await judge(listed.get(names[index] ?? '') as Stored, island, present);
          await removeOne(island);
        }),
      );
    }

    const counts = countBy(decisions, String);
    const table = [...Object.keys(RULES), 'preemption'].map((rule) => ({
      rule,
      admits: counts[`${rule} admits`] ?? 0,
      refuses: counts[`${rule} refuses`] ?? 0,
    }));
    if (process.env.NODEDECK_PARITY) console.table(table);
    expect(table.filter(({ admits, refuses }) => Math.min(admits, refuses) < AT_LEAST)).toEqual([]);
  },
);
