import { describe, expect, onTestFinished, test } from 'vitest';
import { applyChange } from '@/server/changes/apply';
import { loadContext } from '@/server/kube/kubeconfig';
import { openProxy } from '@/testing/connection';
import { EVERYTHING, openConsole, scratchGroup } from '@/testing/console';
import {
  annotateMachine,
  conditionOf,
  machinesOf,
  patchGroup,
  providerFault,
  waitForReady,
} from '@/testing/groups';
import { runPod } from '@/testing/pods';
import { FLAVOURS, sharedSandbox } from '@/testing/sandbox';
import { listDiagnoses } from './diagnoses';

const minutesAgo = (minutes: number) =>
  new Date(Date.now() - minutes * 60_000).toISOString().replace(/\.\d+/, '');

function diagnosesOf({ session, cluster }: ReturnType<typeof openConsole>, group: string) {
  return async () => (await listDiagnoses(session, cluster, { ...EVERYTHING, group })).items;
}

// One of each API version, on upstream's CRDs where they are at hand.
describe.each(FLAVOURS.slice(-2))('%s', (flavour) => {
  test('a drain held by a budget, then by a volume, finishes after both are skipped', async () => {
    const sandbox = await sharedSandbox(flavour);
    const { management, workload } = sandbox;
    const group = await scratchGroup(sandbox, { replicas: 1 });
    const name = (await waitForReady(sandbox, group))[0]?.metadata.name ?? '';
    const pod = (await runPod(workload, name)).metadata.name;
    const spec = { minAvailable: 1, selector: { matchLabels: { app: pod } } };
    await workload.create({
      apiVersion: 'policy/v1',
      kind: 'PodDisruptionBudget',
      metadata: { name: `${pod}-pdb` },
      spec,
    });
    const setStatus = (status: object) =>
      workload.patch('v1', 'Node', name, { status }, { subresource: 'status' });
    onTestFinished(async () => {
      await setStatus({ volumesAttached: null }).catch(() => undefined);
      await workload.delete('policy/v1', 'PodDisruptionBudget', `${pod}-pdb`);
      await workload
        .raw('DELETE', `/api/v1/namespaces/default/pods/${pod}?gracePeriodSeconds=0`)
        .catch(() => undefined);
    });
    await setStatus({ volumesAttached: [{ name: 'kubernetes.io/csi/disk^1', devicePath: '' }] });
    const clocks = { nodeDrainStartTime: minutesAgo(40), waitForNodeVolumeDetachStartTime: minutesAgo(2) };
    await patchGroup(sandbox, group, { spec: { replicas: 0 } });
    await expect
      .poll(async () =>
        (await machinesOf(sandbox, group)).map((each) => conditionOf(each, 'Deleting')?.reason),
      )
      .toEqual(['DrainingNode']);
    await management.patch(
      group.apiVersion,
      'Machine',
      name,
      { status: { deletion: clocks } },
      { subresource: 'status' },
    );

    const app = openConsole(sandbox);
    const diagnoses = diagnosesOf(app, group.name);
    await expect.poll(diagnoses).toMatchObject([
      {
        summary: `Drain of ${name} is held by budget default/${pod}-pdb on pod default/${pod}`,
        since: clocks.nodeDrainStartTime,
        stalled: true,
      },
    ]);

    const change = { type: 'skip-drain', machine: name } as const;
    const { id, digest } = await app.preview(change);
    expect(await applyChange(app.session, { cluster: app.cluster, change, id, digest })).toMatchObject({
      status: 'failed',
      message: expect.stringContaining('Tick'),
    });
    await app.save(change);
    await expect
      .poll(diagnoses)
      .toMatchObject([{ cause: 'volume', summary: expect.stringContaining('disk^1'), stalled: false }]);
    await app.save({ type: 'skip-volume-wait', machine: name });
    await expect.poll(() => machinesOf(sandbox, group)).toEqual([]);
  });

  test('a provider error, a preflight check, a missing template and a pause are each named', async () => {
    const sandbox = await sharedSandbox(flavour);
    const withSpec = (spec: object) => ({ spec: { template: { spec } } });
    const [failing, lagging, broken] = await Promise.all([
      scratchGroup(sandbox, { replicas: 1, patch: providerFault({ error: 'no host has 16Gi free' }) }),
      scratchGroup(sandbox, { replicas: 1, patch: withSpec({ version: 'v1.33.5' }) }),
      scratchGroup(sandbox, { replicas: 1, patch: withSpec({ infrastructureRef: { name: 'gone' } }) }),
    ]);
    const app = openConsole(sandbox);
    await expect.poll(diagnosesOf(app, failing.name)).toMatchObject([
      {
        summary: expect.stringMatching(/cannot create .*: no host has 16Gi free$/),
        evidence: [{ object: { kind: 'VSphereMachine' } }],
      },
    ]);
    await expect
      .poll(diagnosesOf(app, lagging.name))
      .toMatchObject([{ summary: expect.stringContaining('KubeadmVersionSkew') }]);
    await expect
      .poll(diagnosesOf(app, broken.name))
      .toMatchObject([{ summary: expect.stringContaining('VSphereMachineTemplate gone') }]);

    const name = (await machinesOf(sandbox, failing))[0]?.metadata.name ?? '';
    await annotateMachine(sandbox, name, { 'cluster.x-k8s.io/paused': '' });
    await expect.poll(diagnosesOf(app, failing.name)).toMatchObject([
      {
        summary: `Creation of ${name} waits for the pause on Machine ${name} to be lifted`,
        since: expect.any(String),
      },
    ]);
  });
});

test('diagnoses do not wait for pods', async () => {
  const sandbox = await sharedSandbox();
  const proxy = await openProxy(sandbox.kubeconfigs.management);
  const held = proxy.always({ path: '/api/v1/pods' }, { type: 'hold' });
  const cluster = { namespace: 'management', name: 'management' };
  const workloadContexts = { 'management/management': loadContext([proxy.kubeconfig]).name };
  const { session } = openConsole(sandbox, { kubeconfig: proxy.kubeconfig, cluster, workloadContexts });
  await expect
    .poll(() => listDiagnoses(session, cluster, EVERYTHING))
    .toMatchObject({ state: 'live', total: 0 });
  await held.hit;
});
