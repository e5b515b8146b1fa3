// Each change is made twice, by its printed commands and by Apply. `npm run test:faults` tries every kind.
import { execFile, spawnSync } from 'node:child_process';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import { isEqual, omit, uniq } from 'es-toolkit';
import { afterAll, describe, expect, test } from 'vitest';
import { changeSchema } from '@/lib/api/changes';
import { LOCAL_CLUSTER } from '@/lib/kube/cluster-ref';
import { tolerate } from '@/sandbox/kube/client';
import { SAMPLES } from '@/testing/change-samples';
import { openProxy } from '@/testing/connection';
import { openNodes } from '@/testing/node-console';
import { startTestSandbox } from '@/testing/sandbox';

const REST_MS = 1_500;
const QUICK = ['configure-group', 'start-maintenance'];
const kinds = process.env.NODEDECK_FAULTS ? Object.keys(SAMPLES) : QUICK;

const HAS_KUBECTL = !spawnSync('kubectl', ['help']).error;

const sandboxes = new Map();
afterAll(() => Promise.all([...sandboxes.values()].map((sandbox) => sandbox.stop())));

/** One API server for management and workload, so that one kubeconfig serves all commands. */
async function sandboxFor(scenario) {
  if (!sandboxes.has(scenario))
    sandboxes.set(scenario, await startTestSandbox({ scenario, clusters: 'management' }));
  return sandboxes.get(scenario);
}

/** The addresses of what was written, but for the history, which only Nodedeck keeps. */
function writtenBy(requests) {
  const addresses = requests
    .filter(({ mutates }) => mutates)
    .map(({ method, path, body }) =>
      method === 'POST' && !path.endsWith('/eviction')
        ? `${path}/${body.metadata.name}`
        : path.replace(/\/eviction$/, ''),
    );
  return uniq(addresses).filter((address) => !address.includes('/configmaps/nodedeck-history'));
}

/** The record of a drain belongs to the console that runs it, and the others to controllers. */
const NOT_COMPARED = [
  'nodedeck.dev/drain',
  'machinedeployment.clusters.x-k8s.io/revision',
  'deployment.kubernetes.io/revision',
  'machine-template-hash',
];

function essentials(object) {
  if (!object || (object.metadata.deletionTimestamp && object.kind !== 'Machine')) return 'gone';
  const { metadata, spec, data } = object;
  const annotations = omit(metadata.annotations ?? {}, NOT_COMPARED);
  return {
    labels: omit(metadata.labels ?? {}, NOT_COMPARED),
    annotations,
    spec: spec && omit(spec, ['providerID', 'podCIDR', 'podCIDRs']),
    data,
  };
}

async function make(kind, carryOut) {
  const { openshift, change: changeFor } = SAMPLES[kind];
  const sandbox = await sandboxFor(openshift && 'openshift');
  const proxy = await openProxy(sandbox.kubeconfigs.management);
  const app = openNodes(sandbox, {
    kubeconfig: proxy.kubeconfig,
    workloadContexts: { 'management/management': 'management' },
    ...(openshift && { cluster: LOCAL_CLUSTER }),
  });
  const names = [];
  const change = await changeFor({ sandbox, app, named: (name) => (names.push(name), name) });
  const review = await app.preview(change);
  expect([review.blockers, review.writeCount > 0]).toEqual([[], true]);
  const from = proxy.requests.length;
  await carryOut({ app, change, review, kubeconfig: proxy.kubeconfig });

  const anonymous = (text) =>
    [...names, review.id]
      .reduce((rest, name, index) => rest.replaceAll(name, `NAME${index}`), text)
      .replaceAll(/(NAME\d+(-b)?)-[a-z0-9]{5,6}\b/g, '$1-SUFFIX')
      .replaceAll(/\d{4}-\d\d-\d\dT[\d:.]+Z/g, 'TIME');
  return async () => {
    const addresses = writtenBy(proxy.requests.slice(from));
    const objects = await Promise.all(
      addresses.map((address) => sandbox.management.raw('GET', address).catch(tolerate(404))),
    );
    const entries = addresses.map((address, index) => [address, essentials(objects[index])]);
    return JSON.parse(anonymous(JSON.stringify(Object.fromEntries(entries))));
  };
}

/** Controllers go on for a moment after the last write. */
async function atRest(observe) {
  for (let last; ; await sleep(REST_MS)) {
    const now = await observe();
    if (isEqual(now, last)) return now;
    last = now;
  }
}

const byCommands = ({ review, kubeconfig }) =>
  promisify(execFile)('sh', ['-ec', review.commands], {
    env: { PATH: process.env.PATH, KUBECONFIG: kubeconfig, HOME: path.dirname(kubeconfig) },
  });

const byApply = async ({ app, change, review }) =>
  expect(await app.apply(change, review)).toMatchObject({ status: 'applied' });

test('every kind of change that writes has a sample', () => {
  const all = changeSchema.options.map(({ shape }) => shape.type.value);
  expect([...Object.keys(SAMPLES), 'preview-manifests'].sort()).toEqual(all.sort());
});

describe.runIf(HAS_KUBECTL).each(kinds)('%s', (kind) => {
  let afterCommands;

  test('its commands run', async () => {
    const observe = await make(kind, byCommands);
    afterCommands = await atRest(observe);
    expect(afterCommands).not.toEqual({});
  });

  test('Apply gives the same cluster', async () => {
    await expect.poll(await make(kind, byApply), { timeout: 20_000 }).toEqual(afterCommands);
  });
});
