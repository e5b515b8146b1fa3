// A day's work from start to end, in a sandbox of its own. `npm run test:day` runs it.
import type { Stored } from '@/testing/admin-client';
import { machinesOf, setNodeReady, waitForReady } from '@/testing/groups';
import { startTestSandbox, type TestSandbox } from '@/testing/sandbox';
import { expect as quickly, groupRegion, test } from './support/fixtures';
import { KEYBOARD, MOUSE } from './support/input-devices';
import { Operator } from './support/operator';

// Real controllers take 20 seconds for each attempt at a drain.
const expect = quickly.configure({ timeout: 600_000 });

const CORE = 'cluster.x-k8s.io/v1beta2';
const NEXT = 'v1.35.0';

interface Day {
  me: Operator;
  sandbox: TestSandbox;
  withClass: boolean;
}

async function deploymentOf({ sandbox, withClass }: Day, group: string) {
  const labelSelector = `topology.cluster.x-k8s.io/deployment-name=${group}`;
  return withClass
    ? (await sandbox.management.list(CORE, 'MachineDeployment', { labelSelector }))[0].metadata.name
    : group;
}

/** The group's Nodes, once all of them pass the test and nothing rolls. */
async function settled(day: Day, group: string, passes: (node: Stored) => boolean = () => true) {
  const { sandbox } = day;
  const name = await deploymentOf(day, group);
  const nodes = async () =>
    Promise.all(
      (await machinesOf(sandbox, name)).map(({ metadata }) =>
        sandbox.workload.get('v1', 'Node', metadata.name),
      ),
    );
  await expect(async () => quickly((await nodes()).every(passes)).toBe(true)).toPass({ timeout: 600_000 });
  await waitForReady(sandbox, name);
  return nodes();
}

async function podNodes({ sandbox }: Day, app: string) {
  const pods = await sandbox.workload.list('v1', 'Pod', { namespace: 'shop', labelSelector: `app=${app}` });
  return pods.map(({ spec }) => spec.nodeName);
}

const WORK: Record<string, (day: Day) => Promise<void>> = {
  async 'add a GPU group with a taint, and pin a workload to it'(day) {
    const { me } = day;
    await me.press('Add Worker Node Group');
    await me.type('Name', 'gpu');
    await me.type('Replicas requested', '1');
    await me.type('Roles', 'gpu');
    await me.press('Taints', 'tab');
    await me.press('Add taint');
    await me.type('Key', 'nvidia.com/gpu=present:NoSchedule');
    await me.press('Add');
    await me.save('Adds 1 machine');
    await expect(groupRegion(me.page, 'gpu')).toContainText(
      'taint nvidia.com/gpu=present:NoSchedule on 1 of 1',
    );
    const [node] = await settled(day, 'gpu');

    await me.press('Placement', 'link');
    await me.press('shop', 'link');
    await me.press('Edit terms', 'button', me.page.getByRole('row', { name: /^catalog/ }));
    await me.press('Pin to group');
    await me.press(/^gpu/, 'menuitem');
    await me.save('catalog restarts');
    await expect.poll(() => podNodes(day, 'catalog')).toEqual([node.metadata.name, node.metadata.name]);
  },

  async 'resize default, meet a stuck drain, and free it'(day) {
    const { me, sandbox, withClass } = day;
    const [first] = await settled(day, 'default');
    const selector = { matchLabels: { app: 'ledger' } };
    const metadata = { name: 'ledger', labels: selector.matchLabels };
    const containers = [{ name: 'app', image: 'ledger:1' }];
    await sandbox.workload.create({
      apiVersion: 'v1',
      kind: 'Pod',
      metadata,
      spec: { nodeName: first.metadata.name, containers },
    });
    await sandbox.workload.create({
      apiVersion: 'policy/v1',
      kind: 'PodDisruptionBudget',
      metadata,
      spec: { selector, minAvailable: 1 },
    });

    await me.goTo('Node Groups');
    await me.configure('default', 'InfraMachineTemplate');
    await me.type(withClass ? 'numCPUs' : 'CPU', '6');
    await me.save(/stall[^]*default\/ledger/i);
    const held = /is held by budget default\/ledger/;
    await expect(me.page.getByRole('button', { name: held })).toBeVisible();
    await me.press(held);
    await me.look();
    await me.press('Delete pod');
    await me.apply('Budget default/ledger');
    await settled(day, 'default', ({ status }) => status.capacity.cpu === '6');
  },

  async 'roll back a bad image'(day) {
    const { me, withClass } = day;
    const before = await settled(day, 'infra');
    await me.configure('infra', 'InfraMachineTemplate');
    await me.type(withClass ? 'image' : 'VM template', 'ubuntu-2404-broken');
    await me.save('Replaces 2 machines');
    await expect(groupRegion(me.page, 'infra')).toContainText('not Ready yet');
    await me.look();
    await me.configure('infra', 'History');
    await me.press('Roll back');
    await me.apply('ubuntu-2404-broken');
    await expect(groupRegion(me.page, 'infra').getByRole('progressbar', { name: 'Rollout' })).toBeHidden();
    expect(await settled(day, 'infra')).toHaveLength(before.length);
  },

  async 'take out one bad host'(day) {
    const { me, sandbox } = day;
    const [bad, ...others] = (await settled(day, 'default')).map(({ metadata }) => metadata.name);
    await setNodeReady(sandbox, bad, 'False');
    await expect(groupRegion(me.page, 'default')).toContainText('2/3 Ready');
    await me.look();
    await me.goTo('Nodes');
    await me.press(bad, 'link');
    await me.press('Replace');
    await me.apply(bad);
    const after = await settled(day, 'default', ({ metadata }) => metadata.name !== bad);
    expect(after.map(({ metadata }) => metadata.name)).toEqual(expect.arrayContaining(others));
  },

  async 'raise maxPods'(day) {
    const { me, withClass } = day;
    await me.press('Node Configuration', 'link');
    await me.press('gpu', 'link');
    await me.press('Edit configuration');
    if (withClass) {
      await quickly(me.page.getByRole('dialog')).toContainText('ClusterClass');
      await me.look();
      return me.page.keyboard.press('Escape');
    }
    await me.type('maxPods', '200');
    await me.save('Replaces 1 machine');
    await settled(day, 'gpu', ({ status }) => status.allocatable.pods === '200');
  },

  async 'upgrade the control plane, and then each group'(day) {
    const { me, sandbox, withClass } = day;
    const upgrade = async (group: string) => {
      await me.configure(group);
      await me.type('Kubernetes version', NEXT);
      await me.type(`Image for ${NEXT}`, `ubuntu-2404-kube-${NEXT}`);
      await me.save('Replaces');
    };
    const upgraded = ({ status }: Stored) => status.nodeInfo.kubeletVersion === NEXT;
    await me.goTo('Node Groups');
    await upgrade(
      (await sandbox.management.list('controlplane.cluster.x-k8s.io/v1beta2', 'KubeadmControlPlane'))[0]
        .metadata.name,
    );
    const planes = () =>
      sandbox.workload.list('v1', 'Node', { labelSelector: 'node-role.kubernetes.io/control-plane' });
    await expect.poll(async () => (await planes()).map(upgraded)).toEqual([true, true, true]);
    await me.look();
    for (const group of ['infra', 'default', 'gpu']) {
      // gpu inherits from default.
      if (!withClass && group !== 'gpu') await upgrade(group);
      await settled(day, group, upgraded);
    }
  },

  async 'clean up old templates'({ me, sandbox, withClass }) {
    const stored = () =>
      sandbox.management.list('infrastructure.cluster.x-k8s.io/v1beta2', 'VSphereMachineTemplate');
    await me.goTo('InfraMachineTemplates');
    await expect(me.page.getByRole('row', { name: /VSphereMachineTemplate/ }).first()).toBeVisible();
    await me.look();
    const unused = me.page.getByRole('row', { name: /Unused/ });
    const [before, rows] = [await stored(), await unused.all()];
    // The list also has the bootstrap templates that nothing uses.
    const ofMachines = await unused.filter({ hasText: 'VSphereMachineTemplate' }).count();
    // A topology deletes its old templates by itself.
    if (withClass && rows.length === 0) return;
    for (const row of rows) await me.press(/./, 'checkbox', row);
    await me.press('Delete selected');
    await me.apply('template');
    await expect(unused).toHaveCount(0);
    expect(await stored()).toHaveLength(before.length - ofMachines);
  },
};

for (const [title, scenario, device] of [
  ['by keyboard alone', 'default', KEYBOARD],
  ['on a ClusterClass cluster', 'clusterclass', MOUSE],
] as const) {
  test(`a day's work ${title}`, { tag: '@day' }, async ({ page, launch }) => {
    test.setTimeout(40 * 60_000);
    const sandbox = await startTestSandbox({ scenario });
    try {
      await page.goto((await launch({ kubeconfig: sandbox.kubeconfigs.management })).link);
      const me = new Operator(page, device);
      await me.press('production', 'link');
      for (const [step, work] of Object.entries(WORK))
        await test.step(step, () => work({ me, sandbox, withClass: scenario === 'clusterclass' }));
    } finally {
      await sandbox.stop();
    }
  });
}
