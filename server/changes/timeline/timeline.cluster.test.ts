import { expect, onTestFinished, test } from 'vitest';
import { TIMELINE } from '@/lib/features/timeline/record';
import { listHistory } from '@/server/queries/history/history';
import { listTimeline } from '@/server/queries/timeline/timeline';
import { unpack } from '@/server/readers/timeline';
import { openConsole, scratchGroup } from '@/testing/console';
import { coreOf, currentTemplate, getGroup, machineNames, waitForReady } from '@/testing/groups';
import { sharedSandbox } from '@/testing/sandbox';
import { TimelineRecorder } from './recorder';

const ALL = { offset: 0, limit: 500 };

test(
  'one of two consoles records who did what, the other takes over, and a change from outside can be rolled back',
  { timeout: 240_000 },
  async () => {
    const sandbox = await sharedSandbox();
    const { management } = sandbox;
    const group = await scratchGroup(sandbox, { replicas: 1 });
    const stateNamespace = group.name;
    await management.create({ apiVersion: 'v1', kind: 'Namespace', metadata: { name: stateNamespace } });
    await waitForReady(sandbox, group);
    const [app, other] = [0, 1].map(() => openConsole(sandbox, { stateNamespace }));
    const query = { ...ALL, group: group.name };
    const timeline = (session = app.session) => listTimeline(session, app.cluster, query);
    const messages = async () => (await timeline()).items.map(({ message }) => message).reverse();
    const told = (pattern) =>
      expect.poll(messages, { interval: 500 }).toContainEqual(expect.stringMatching(pattern));
    const record = ({ session }) => {
      const recorder = new TimelineRecorder(session);
      onTestFinished(() => recorder.stop());
      return recorder;
    };
    expect(await timeline()).toMatchObject({
      state: 'absent',
      reason: expect.stringContaining('--timeline'),
    });

    const first = record(app);
    await told(/began to record/);
    record(other);
    const [original] = await machineNames(sandbox, group);
    await app.configure(group.name, {
      replicas: 2,
      nodeAnnotations: { 'node.cluster.x-k8s.io/token': 'hunter2' },
    });
    await told(/^The group was changed by (?!somebody).*Replicas requested went from 1 to 2/);
    await told(/was added, because (?!somebody).* raised the count/);
    await waitForReady(sandbox, group);
    await first.stop();

    const { apiVersion, kind, spec } = await currentTemplate(sandbox, group);
    const name = `${group.name}-larger`;
    spec.template.spec.numCPUs = 6;
    await management.create({ apiVersion, kind, metadata: { name, namespace: group.namespace }, spec });
    onTestFinished(() => management.delete(apiVersion, kind, name));
    await management.raw(
      'PATCH',
      `/apis/${coreOf(sandbox)}/namespaces/${group.namespace}/machinedeployments/${group.name}?fieldManager=kustomize-controller`,
      { spec: { template: { spec: { infrastructureRef: { name } } } } },
      'application/merge-patch+json',
    );
    await told(/changed by Flux\. CPU went from 2 vCPU to 6 vCPU/);
    await told(new RegExp(`${original} was removed by the rollout`));
    expect(new Set(await messages()).size).toBe((await messages()).length);
    expect((await timeline()).samples.map(({ desired }) => desired)).toEqual(expect.arrayContaining([1, 2]));

    const stored = await management.raw('GET', `/api/v1/namespaces/${stateNamespace}/configmaps`);
    const contents = JSON.stringify(stored.items.map((object) => unpack(TIMELINE, object)));
    expect([contents.includes(group.name), contents.includes('hunter2')]).toEqual([true, false]);
    const stranger = { ...app.session, caller: { kind: 'user', username: 'stranger', groups: [] } };
    expect(await timeline(stranger)).toMatchObject({ items: [], samples: [], state: 'forbidden' });

    const { items } = await listHistory(app.session, app.cluster, query);
    expect(items).toMatchObject([{ replacedBy: 'Flux', fullyReady: true, obstacle: null }]);
    await app.save({ type: 'roll-back', group: { name: group.name }, revision: items[0].number });
    expect((await getGroup(sandbox, group)).spec.template.spec.infrastructureRef.name).toBe(
      group.template.name,
    );
    await told(/CPU went from 6 vCPU to 2 vCPU/);
    expect((await listHistory(app.session, app.cluster, query)).items).toHaveLength(2);
  },
);
