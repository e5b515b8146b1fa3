// A program that was written against a release's JSON API, metrics or audit log keeps working.
import { once } from 'node:events';
import { get } from 'node:http';
import { expect, test } from '@playwright/test';
import { brokenFields, valuesAt } from '@/compatibility/fields';
import { releasedSurface, RELEASES } from '@/compatibility/releases';
import type { Json } from '@/testing/admin-client';
import { startTestSandbox, type TestSandbox } from '@/testing/sandbox';
import { startConsole } from './support/console';
import { ask, startReleasedApi } from './support/released-api';

let sandbox: TestSandbox;
let app: Awaited<ReturnType<typeof startReleasedApi>>;

test.beforeAll(async () => {
  test.setTimeout(300_000);
  sandbox = await startTestSandbox({ scenario: 'incidents', openshift: true });
  app = await startReleasedApi(sandbox);
});

test.afterAll(async () => {
  await app?.stop();
  await sandbox?.stop();
});

const failure = (status: number) => ({ status, body: { error: expect.any(String) } });

async function itemsOf(route: string, query?: Record<string, string>): Promise<Json[]> {
  const { status, body } = await ask(app, route, query);
  expect(status, `${route} ${JSON.stringify(query)}`).toBe(200);
  return body.items;
}

/** The cluster may move between two requests, and a watch takes a moment to fill. */
const eventually = (check: () => Promise<void>) => expect(check).toPass({ timeout: 30_000 });

async function expectListParameters(route: string, sorts: string[]) {
  const all = await itemsOf(route);
  expect((await ask(app, route, { offset: '1', limit: '1' })).body).toMatchObject({
    items: all.slice(1, 2),
    total: all.length,
  });
  expect((await ask(app, route, { q: 'nothing-has-this-name' })).body).toMatchObject({ items: [], total: 0 });
  expect(await itemsOf(route, { limit: '5000' })).toHaveLength(all.length);
  for (const sort of sorts.flatMap((field) => [field, `-${field}`]))
    expect(await itemsOf(route, { sort }), sort).toHaveLength(all.length);
  for (const [name, value] of Object.entries({ limit: '5001', offset: '-1', sort: 'unknown' }))
    expect(await ask(app, route, { [name]: value }), name).toEqual(failure(400));
}

async function expectFilter(route: string, parameter: string, field: string) {
  const values = valuesAt(await itemsOf(route), `[].${field}`);
  const value = values.find((each) => each !== null && each !== undefined);
  const matching = values.filter((each) => each === value);
  expect(matching.length, `${parameter} has something to leave out`).toBeLessThan(values.length);
  expect(valuesAt(await itemsOf(route, { [parameter]: String(value) }), `[].${field}`), parameter).toEqual(
    matching,
  );
}

for (const release of RELEASES) {
  const { routes, failures, metrics, auditLine } = releasedSurface(release, 'api');

  // One test for all routes, because Playwright would start a new sandbox after each test that fails.
  test(`every route of ${release} has its fields, parameters and filters`, async () => {
    for (const { path, fields, values = {}, sorts, filters = {} } of routes)
      await test.step(path, () =>
        eventually(async () => {
          const { status, body } = await ask(app, path);
          expect({ status, broken: brokenFields(body, fields) }, path).toEqual({ status: 200, broken: [] });
          for (const [field, released] of Object.entries(values))
            expect(valuesAt(body, field), field).toEqual(expect.arrayContaining(released));
          if (sorts) await expectListParameters(path, sorts);
          for (const [parameter, field] of Object.entries(filters))
            await expectFilter(path, parameter, field);
        }),
      );
  });

  test(`every route of ${release} needs the token, and fails with the same status`, async () => {
    for (const path of [...routes.map((route) => route.path), '/api/events'])
      for (const token of ['', 'wrong'])
        expect.soft(await ask({ ...app, token }, path), path).toEqual(failure(401));
    for (const { path, status } of failures)
      await expect.poll(() => ask(app, path), path).toEqual(failure(status));
  });

  test(`the metrics and the audit log have what ${release} had`, async () => {
    await itemsOf('groups');
    const text = await (await fetch(app.metricsUrl)).text();
    for (const [name, { type, labels }] of Object.entries(metrics)) {
      expect(text).toContain(`# TYPE ${name} ${type}\n`);
      const sample = new RegExp(`^${name}(_count)?\\{.*`, 'm').exec(text)?.[0];
      expect(sample?.match(/\w+(?==")/g)?.sort(), name).toEqual(labels);
    }
    expect(text).toContain('nodedeck_request_duration_seconds_count{route="groups",status="200"}');
    for (const outcome of ['applied', 'refused', 'failed'])
      expect(text).toContain(`nodedeck_changes_total{outcome="${outcome}"}`);

    expect(brokenFields(app.auditLine, auditLine)).toEqual([]);
    expect(app.auditLine).toMatchObject({
      type: 'set-placement',
      outcome: 'applied',
      cluster: 'fleet/production',
    });
  });
}

test('q searches, sort orders, and the filters that match no single field narrow their lists', async () => {
  const fieldOf = async (field: string, ...request: Parameters<typeof itemsOf>) => [
    ...new Set(valuesAt(await itemsOf(...request), `[].${field}`)),
  ];

  await eventually(async () => {
    expect(await fieldOf('name', 'groups', { q: 'databases' })).toEqual(['databases']);
    const names = (await fieldOf('name', 'groups')).sort();
    expect(await fieldOf('name', 'groups', { sort: 'name' })).toEqual(names);
    expect(await fieldOf('name', 'groups', { sort: '-name' })).toEqual(names.toReversed());

    const nodes = await fieldOf('name', 'nodes', { group: 'infra' });
    expect((await fieldOf('node', 'pods', { group: 'infra' })).sort()).toEqual(nodes.sort());

    const [completed, trouble, notRunning] = await Promise.all(
      ['completed', 'trouble', 'not-running'].map((health) => fieldOf('status', 'pods', { health })),
    );
    expect(completed).toEqual(['Completed']);
    expect(trouble).toContain('CrashLoopBackOff');
    expect(trouble).not.toContain('Completed');
    expect(notRunning.sort()).toEqual([...completed, ...trouble].sort());

    const [{ machines }] = await itemsOf('diagnoses', { group: 'databases' });
    expect(await fieldOf('cause', 'diagnoses', { machine: machines[0] })).toEqual(['drain-budget']);

    expect(await fieldOf('user', 'activity')).toContain(null);
    expect(await fieldOf('user', 'activity', { only: 'changes' })).toEqual(['admin']);
    expect((await itemsOf('fit', { spec: '{}' }))[0]).toMatchObject({ fits: true, rank: 1 });
  });
});

test('the event stream says "changed"', async () => {
  const response = await fetch(`${app.url}/api/events`, {
    headers: { authorization: `Bearer ${app.token}` },
  });
  expect(response.headers.get('content-type')).toContain('text/event-stream');
  const reader = response.body?.pipeThrough(new TextDecoderStream()).getReader();
  expect((await reader?.read())?.value).toContain('data: changed\n\n');
  await reader?.cancel();
});

test('probes need no token, the link gives a cookie, and another host name is refused', async () => {
  for (const probe of ['/healthz', '/readyz']) expect((await fetch(app.url + probe)).status).toBe(200);

  const [cookie] = (await fetch(app.link, { redirect: 'manual' })).headers.getSetCookie();
  expect((await fetch(`${app.url}/api/clusters`, { headers: { cookie: cookie.split(';')[0] } })).status).toBe(
    200,
  );

  for (const route of ['/healthz', '/api/clusters', '/api/clusters/fleet/production/groups']) {
    const headers = { host: 'other.example.com', authorization: `Bearer ${app.token}` };
    const [response] = await once(get(app.url + route, { headers }), 'response');
    expect(response.resume().statusCode, route).toBe(403);
  }
});

test('without a right a list says so with 200, and a fresh read answers 403', async () => {
  const { kubeconfig } = await sandbox.createIdentity({ cluster: 'production' });
  const outsider = await startConsole({ kubeconfig });
  try {
    await expect
      .poll(() => ask(outsider, '/api/clusters/-/local/nodes'))
      .toMatchObject({
        status: 200,
        body: { items: [], total: null, state: 'forbidden', reason: expect.any(String) },
      });
    expect(await ask(outsider, '/api/clusters/-/local/placement/shop/terms')).toEqual(failure(403));
  } finally {
    await outsider.stop();
  }
});

test('while an API server is down a list is stale, and a fresh read answers 502', async () => {
  await expect.poll(() => ask(app, 'nodes')).toMatchObject({ body: { state: 'live' } });
  await sandbox.restartApiServer({
    cluster: 'production',
    async whileDown() {
      await expect.poll(() => ask(app, 'placement/shop/terms')).toEqual(failure(502));
      await expect
        .poll(() => ask(app, 'nodes'))
        .toMatchObject({ status: 200, body: { state: 'stale', reason: expect.any(String) } });
    },
  });
});
