import { describe, expect, it } from 'vitest';
import { findGroup } from '@/lib/capi/group';
import { groupsIn } from '@/lib/capi/snapshot';
import { readSnapshot } from '@/server/readers/snapshot';
import { messages, scratchGroup } from '@/testing/console';
import {
  deleteGroup,
  getGroup,
  machineNames,
  patchGroup,
  providerFault,
  waitForReady,
} from '@/testing/groups';
import { openRollouts } from '@/testing/rollouts';
import { VERSIONS, sharedSandbox, type TestSandbox } from '@/testing/sandbox';
import { scratchControlPlane } from '@/testing/scratch-clusters';
import { updateRecord } from './records';

const SCRIPT = 'echo hunter2\n';
const recordName = (group: string) => `nodedeck-history.machinedeployment.${group}`;
const findRecord = ({ management }: TestSandbox, name: string) => management.find('v1', 'ConfigMap', name);

describe.each(VERSIONS)('on %s', (flavour) => {
  it('rolls workers back to the very templates that they had, and leaves their other settings', async () => {
    const sandbox = await sharedSandbox(flavour);
    const app = openRollouts(sandbox);
    const group = await scratchGroup(sandbox);
    const original = (await getGroup(sandbox, group)).spec.template.spec;
    await app.configure(group.name, ({ template }) => ({
      template: { ...template, numCPUs: 4 },
      startupScript: SCRIPT,
      version: 'v1.34.1',
      failureDomain: 'zone-b',
    }));
    await app.configure(group.name, { roles: ['ingress'] });

    const { items, current, unrecorded } = await app.history(group.name);
    expect({ current, unrecorded }).toEqual({ current: 2, unrecorded: [] });
    expect(items).toMatchObject([
      { number: 1, fullyReady: false, obstacle: null, replacedBy: expect.any(String) },
    ]);
    expect(items[0]?.changes).toEqual(
      expect.arrayContaining([
        { label: 'Kubernetes version', before: original.version, after: 'v1.34.1' },
        { label: 'Start-up script', before: 'none', after: '1 line' },
        { label: 'CPU', before: '2 vCPU', after: '4 vCPU' },
      ]),
    );

    expect((await app.save({ type: 'roll-back', group, revision: 1 })).writeCount).toBe(1);
    const { template } = (await getGroup(sandbox, group)).spec;
    expect(template.spec).toEqual(original);
    expect(template.metadata.labels).toHaveProperty(['node-role.kubernetes.io/ingress']);
    const record = await findRecord(sandbox, recordName(group.name));
    expect(JSON.parse(record?.data['history.json'])).toMatchObject({
      version: 1,
      revisions: [{ number: 2 }],
    });
    expect(JSON.stringify(record)).not.toContain('hunter2');
  });

  it('rolls a control plane back, its kubeadm configuration too, which a template keeps', async () => {
    const sandbox = await sharedSandbox(flavour);
    const plane = await scratchControlPlane(sandbox);
    const app = openRollouts(sandbox, { cluster: plane.cluster });
    const configCopies = () =>
      sandbox.management.list(`bootstrap.cluster.x-k8s.io/${sandbox.apiVersion}`, 'KubeadmConfigTemplate', {
        labelSelector: `cluster.x-k8s.io/cluster-name=${plane.name}`,
      });
    const original = (await plane.get()).spec;
    await app.configure(plane.name, ({ template }) => ({
      template: { ...template, numCPUs: 8 },
      startupScript: SCRIPT,
    }));
    await app.save({ type: 'roll-back', group: { name: plane.name }, revision: 1 });
    const { spec, metadata } = await plane.get();
    expect(spec).toEqual(original);

    const record = await findRecord(sandbox, `nodedeck-history.kubeadmcontrolplane.${plane.name}`);
    expect(record?.data['history.json']).not.toContain('hunter2');
    expect(await configCopies()).toMatchObject([{ metadata: { ownerReferences: [{ uid: metadata.uid }] } }]);
    expect(JSON.stringify(await configCopies())).toContain('hunter2');
  });
});

it('keeps the last fully Ready revision through failed ones, and returns to it without replacing its machines', async () => {
  const sandbox = await sharedSandbox();
  const app = openRollouts(sandbox);
  const group = await scratchGroup(sandbox, { replicas: 1 });
  const [survivor] = await waitForReady(sandbox, group);
  await patchGroup(sandbox, group, providerFault({ hold: 'provisioning' }));
  await waitForReady(sandbox, group);
  for (const cpus of [4, 6]) {
    const known = await machineNames(sandbox, group.name);
    await app.resize(group.name, cpus);
    const seen = async () =>
      (await machineNames(sandbox, group.name)).map((name) => known.includes(name)).sort();
    await expect.poll(seen).toEqual([false, true]);
    await expect.poll(() => app.rollout(group.name)).toMatchObject({ progress: { old: 1, newNotReady: 1 } });
  }
  expect((await app.save({ type: 'roll-back', group, revision: 1 })).effects).toMatchObject([
    { replaced: 0, removed: 1 },
  ]);
  expect((await app.history(group.name)).items).toMatchObject([
    { number: 3, fullyReady: false, ready: 0, desired: 1 },
    { number: 1, fullyReady: true, obstacle: 'The group is like this now.' },
  ]);
  expect(messages((await app.preview({ type: 'roll-back', group, revision: 2 })).blockers)).toContain(
    'no revision 2',
  );
  await expect.poll(() => machineNames(sandbox, group.name)).toEqual([survivor?.metadata.name]);

  await app.configure(group.name, { revisionHistoryLimit: 0 });
  expect((await app.history(group.name)).items).toMatchObject([{ number: 1 }]);
});

it('warns before a needed template is deleted, and then refuses the rollback', async () => {
  const sandbox = await sharedSandbox();
  const app = openRollouts(sandbox);
  const group = await scratchGroup(sandbox);
  await app.resize(group.name, 4);
  const deletion = { type: 'delete-templates' as const, templates: [group.template] };
  await expect.poll(async () => (await app.preview(deletion)).blockers).toEqual([]);
  expect(messages((await app.save(deletion)).warnings)).toContain(`roll back to revision 1 of ${group.name}`);

  const refusal = `Revision 1 cannot be restored without its template. The VSphereMachineTemplate ${group.name} does not exist.`;
  expect((await app.history(group.name)).items).toMatchObject([{ obstacle: refusal }]);
  expect(await app.preview({ type: 'roll-back', group, revision: 1 })).toMatchObject({
    blockers: [{ message: refusal }],
    writeCount: 0,
  });
});

it('gives the autoscaler the old size back, and the record goes with its group', async () => {
  const sandbox = await sharedSandbox();
  const app = openRollouts(sandbox);
  const group = await scratchGroup(sandbox);
  const cpus = async () =>
    (await getGroup(sandbox, group)).metadata.annotations?.['capacity.cluster-autoscaler.kubernetes.io/cpu'];
  await app.configure(group.name, { autoscaling: { min: 0, max: 3 } }, { allowFewerThanTwo: true });
  await app.resize(group.name, 4);
  expect(await cpus()).toBe('4');
  await app.save({ type: 'roll-back', group, revision: 1 });
  expect(await cpus()).toBe('2');

  expect(await findRecord(sandbox, recordName(group.name))).toBeDefined();
  await deleteGroup(sandbox, group);
  await expect.poll(() => findRecord(sandbox, recordName(group.name))).toBeUndefined();
});

it('refuses to take a control plane back over a minor version', async () => {
  const sandbox = await sharedSandbox();
  const plane = await scratchControlPlane(sandbox);
  const app = openRollouts(sandbox, { cluster: plane.cluster });
  await app.configure(plane.name, { version: 'v1.35.0' });
  const { blockers } = await app.preview({ type: 'roll-back', group: { name: plane.name }, revision: 1 });
  expect(messages(blockers)).toContain('Revision 1, v1.34.3: A control plane cannot go back from v1.35.0.');
});

it('saves for a user who may not write the record, and says so', async () => {
  const sandbox = await sharedSandbox();
  const apiGroups = ['', 'infrastructure.', 'bootstrap.', 'controlplane.'].map(
    (part) => `${part}cluster.x-k8s.io`,
  );
  const { kubeconfig } = await sandbox.createIdentity({
    rules: [{ apiGroups, resources: ['*'], verbs: ['*'] }],
  });
  const app = openRollouts(sandbox, { kubeconfig });
  const group = await scratchGroup(sandbox);
  const change = await app.edit(group.name, { failureDomain: 'zone-a' });

  expect(await app.apply(change, await app.preview(change))).toMatchObject({
    status: 'applied',
    warnings: [
      expect.stringMatching(/is saved, but the previous revision of .* was not recorded.*configmaps/is),
    ],
  });
  expect((await getGroup(sandbox, group)).spec.template.spec.failureDomain).toBe('zone-a');
  expect(await app.history(group.name)).toMatchObject({ state: 'forbidden', total: null });
});

it('loses no update when replicas write at once, and leaves a newer format alone', async () => {
  const sandbox = await sharedSandbox();
  const app = openRollouts(sandbox);
  const { name } = await scratchGroup(sandbox);
  const group = findGroup(groupsIn(app.cluster, (await readSnapshot(app.session, app.cluster)).objects), {
    name,
  });
  if (!group?.object) throw new Error('The group is missing.');
  const client = app.session.fleet.management.api.as(app.session.caller);
  const target = { group, owner: group.object };
  const count = () =>
    updateRecord(client, target, (history) => ({ ...history, current: history.current + 1 }));
  await Promise.all([count(), count(), count(), count()]);
  expect((await app.history(name)).current).toBe(5);

  const data = { 'history.json': '{"version":2}' };
  await sandbox.management.patch('v1', 'ConfigMap', recordName(name), { data });
  const change = await app.edit(name, { failureDomain: 'zone-a' });
  expect(await app.apply(change, await app.preview(change))).toMatchObject({
    status: 'applied',
    warnings: [expect.stringContaining('from a newer Nodedeck')],
  });
  expect((await findRecord(sandbox, recordName(name)))?.data).toEqual(data);
});
