// Two replicas run an operation, and whichever writes is killed. `npm run test:faults` kills it before and after every write.
import { spawn } from 'node:child_process';
import { dirname } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { countBy, uniq } from 'es-toolkit';
import { expect, onTestFinished, test } from 'vitest';
import { deployApps, homeGroup, removeApps } from '@/testing/apps';
import { openProxy } from '@/testing/connection';
import { scratchGroup } from '@/testing/console';
import { coreOf, currentTemplate, deleteGroup, machineNames, waitForReady } from '@/testing/groups';
import { NEW_IMAGE, openOperations } from '@/testing/operations';
import { FROM_SOURCE, sharedSandbox } from '@/testing/sandbox';
import { unique } from '@/testing/unique';

const ALL = !!process.env.NODEDECK_FAULTS;
const LIMIT_MS = 3_000_000;

/** A name for a write that moves the operation on: a new phase in its record, or a write of a step. */
function transitionOf({ mutates, method, path, body }) {
  const record = body?.binaryData?.['operation.json.gz'];
  if (record)
    return `record ${JSON.parse(gunzipSync(Buffer.from(record, 'base64'))).steps.map(({ phase }) => phase)}`;
  const isNote = path.includes('/nodes/') && !JSON.stringify(body ?? '').includes('unschedulable');
  if (!mutates || isNote || /\/(leases|configmaps)\b/.test(path)) return undefined;
  return `${method} ${path} ${method === 'POST' ? body.metadata.name : ''}`.trim();
}

/** `killsAt` says whether a transition is one at which to kill. Resolves to what happened, as it goes on. */
async function twoReplicas(sandbox, app, killsAt) {
  const log = { landed: [], kills: 0, takeovers: [] };
  const [tried, survived] = [new Set(), new Set()];
  let killedAt;
  let isOver = false;
  onTestFinished(() => void (isOver = true));

  async function replica() {
    const proxy = await openProxy(sandbox.kubeconfigs.management);
    const [node, ...args] = FROM_SOURCE.command.with(-1, 'testing/run-operations.ts');
    const settings = {
      ...app.session.settings,
      kubeconfigFiles: [proxy.kubeconfig],
      workloadContexts: { 'management/management': 'management' },
    };
    let child;
    let isDead = false;
    const start = () => {
      isDead = false;
      child = spawn(node, [...args, JSON.stringify(settings)], {
        env: FROM_SOURCE.env,
        stdio: ['pipe', 'ignore', process.env.DEBUG ? 'inherit' : 'ignore'],
      });
      child.on('exit', () => isOver || start());
    };
    const kill = () => {
      [isDead, killedAt] = [true, performance.now()];
      log.kills++;
      child.kill('SIGKILL');
    };
    // Whatever a dying process has already sent is lost with it.
    proxy.always(() => isDead, { type: 'drop-request' });
    proxy.always(
      (request) => {
        if (killedAt && request.mutates && request.path.includes('/leases'))
          log.takeovers.push(performance.now() - killedAt);
        if (request.mutates && request.path.includes('/leases')) killedAt = undefined;
        const transition = transitionOf(request);
        if (!transition) return false;
        const isFirst = ALL && !tried.has(transition);
        tried.add(transition);
        if (!isFirst) log.landed.push(transition);
        if (isFirst) kill();
        return isFirst;
      },
      { type: 'drop-request' },
    );
    proxy.always(
      (request) => {
        const transition = transitionOf(request);
        if (!transition || survived.has(transition) || !killsAt(transition)) return false;
        survived.add(transition);
        kill();
        return true;
      },
      { type: 'drop-reply' },
    );
    start();
    onTestFinished(() => {
      isOver = true;
      child.kill('SIGKILL');
    });
  }
  await Promise.all([replica(), replica()]);
  return log;
}

/** A successor sends a creation again, and the API server refuses it, since the name is the same. */
const isCreation = (transition) => transition.startsWith('POST') && !transition.includes('/eviction');

function expectEachOnce({ landed, kills, takeovers }, least) {
  const repeated = Object.entries(
    countBy(
      landed.filter((each) => !each.startsWith('record') && !isCreation(each)),
      String,
    ),
  ).filter(([, times]) => times > 1);
  expect(repeated).toEqual([]);
  const created = uniq(landed.filter(isCreation).map((each) => each.split(' ').slice(1).join('/')));
  expect(created.filter((path) => landed.includes(`DELETE ${path}`))).toEqual([]);
  expect(uniq(created.map(dirname))).toHaveLength(created.length);
  expect(kills).toBeGreaterThanOrEqual(least);
  if (ALL)
    console.log(`${kills} kills. The slowest takeover took ${Math.round(Math.max(...takeovers) / 1000)} s.`);
}

test('a new image is applied exactly once', { timeout: LIMIT_MS }, async () => {
  const sandbox = await sharedSandbox('v1beta1');
  const group = await scratchGroup(sandbox, { replicas: 1 });
  await waitForReady(sandbox, group);
  const app = await openOperations(sandbox, {
    kubeconfig: (await openProxy(sandbox.kubeconfigs.management)).kubeconfig,
  });
  const id = await app.start(app.newImage([group]));
  const log = await twoReplicas(
    sandbox,
    app,
    (transition) => ALL || transition.includes('/machinedeployments/'),
  );
  await app.until(id, { phase: expect.stringMatching(/succeeded|halted/) }, LIMIT_MS);
  expect(await app.view(id)).toMatchObject({ phase: 'succeeded', steps: [{ phase: 'done', halt: null }] });
  expectEachOnce(log, ALL ? 9 : 1);
  expect((await currentTemplate(sandbox, group)).spec.template.spec.template).toBe(NEW_IMAGE);
  const labelSelector = `cluster.x-k8s.io/deployment-name=${group.name}`;
  expect(await sandbox.management.list(coreOf(sandbox), 'MachineSet', { labelSelector })).toHaveLength(2);
});

test.runIf(ALL)('each step of a move is applied exactly once', { timeout: LIMIT_MS }, async () => {
  const sandbox = await sharedSandbox('v1beta1');
  const home = unique('move');
  const old = await scratchGroup(sandbox, { ...homeGroup(home), replicas: 1 });
  await waitForReady(sandbox, old);
  await deployApps(sandbox.workload, home, [{ name: 'web' }]);
  const next = { ...old, name: `${home}-b` };
  onTestFinished(() => removeApps(sandbox.workload, home).then(() => deleteGroup(sandbox, next)));
  const app = await openOperations(sandbox, {
    kubeconfig: (await openProxy(sandbox.kubeconfigs.management)).kubeconfig,
  });
  const create = { type: 'create-group', name: next.name, origin: { source: home }, settings: {} };
  const id = await app.start({
    type: 'move-group',
    cluster: app.cluster,
    group: { name: home },
    create,
    batch: 1,
  });
  const log = await twoReplicas(sandbox, app, () => true);
  await app.until(id, { phase: expect.stringMatching(/waiting|halted/) }, LIMIT_MS);
  expect((await app.view(id)).steps.map(({ phase, halt }) => halt ?? phase)).toEqual([
    'done',
    'done',
    'done',
    'pending',
  ]);
  await app.start({ type: 'continue', operation: id });
  await app.until(id, { endedAt: expect.any(String), phase: 'succeeded' }, 600_000);
  expectEachOnce(log, 30);
  expect(await machineNames(sandbox, old)).toEqual([]);
  const pods = await sandbox.workload.list('v1', 'Pod', { namespace: home });
  expect(pods.map(({ spec }) => spec.nodeName)).toEqual(await machineNames(sandbox, next));
});
