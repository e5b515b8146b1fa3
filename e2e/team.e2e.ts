import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { request as post } from 'node:http';
import type { Page } from '@playwright/test';
import type { Json } from '@/testing/admin-client';
import { getGroup, machinesOf } from '@/testing/groups';
import { PREFIX } from './support/console';
import { everyChange } from './support/every-change';
import { apply, configure, expect, groupRegion, save, test } from './support/fixtures';
import type { Accounts } from './support/identity-provider';
import { actionsOf, addressesOf, callAction } from './support/surface';
import { startTeam, type Team } from './support/team';

const RBAC = 'rbac.authorization.k8s.io';
const cluster = { namespace: 'fleet', name: 'production' };

const accounts: Accounts = {
  operator: { groups: ['operators', ...Array.from({ length: 199 }, () => randomUUID())] },
  viewer: { groups: ['viewers'] },
  outsider: {},
  guest: {},
  brief: { groups: ['viewers'], tokenSeconds: 4 },
  unverified: { groups: ['operators'], email_verified: false },
};

let team: Team;

const binding = (name: string, namespace: string, role: string) => ({
  apiVersion: `${RBAC}/v1`,
  kind: 'RoleBinding',
  metadata: { name, namespace },
  roleRef: { apiGroup: RBAC, kind: 'ClusterRole', name: `nodedeck-${role}` },
  subjects: [{ apiGroup: RBAC, kind: 'User', name: `oidc:${name}@example.com` }],
});

test.beforeAll(async ({ sandbox }) => {
  team = await startTeam(sandbox, accounts);
  await sandbox.management.create(binding('outsider', 'management', 'operator'));
  // The workload cluster would let the outsider in, so only the right to its Cluster keeps them out.
  await sandbox.workload.create(binding('outsider', 'shop', 'operator'));
});
test.afterAll(() => team?.stop());

async function signIn(page: Page, account: string, path = '/clusters/fleet/production/groups') {
  await page.context().clearCookies();
  await page.goto(team.url + path);
  await page.getByLabel('Account').fill(account);
  await page.getByRole('button', { name: 'Continue' }).click();
  await page.waitForURL(`${team.url}/**`);
  const cookies = await page.context().cookies(team.url);
  return {
    cookie: cookies.map(({ name, value }) => `${name}=${value}`).join('; '),
    origin: new URL(team.url).origin,
  };
}

const read = async (headers: Record<string, string>, route: string): Promise<Json> =>
  (await fetch(`${team.url}/api/clusters/fleet/production/${route}`, { headers })).json();

test('under a path prefix, an operator in 200 groups follows a link, scales, is audited and signs out', async ({
  page,
  sandbox,
  addGroup,
}) => {
  const group = await addGroup({ replicas: 3 });
  const stolen = await signIn(page, 'operator', `/clusters/fleet/production/groups?open=${group.name}`);
  await page.reload();
  await expect(groupRegion(page, group.name).getByRole('row')).toHaveCount(4);
  await (await configure(page, group.name)).getByLabel('Replicas requested').fill('4');
  await save(page);
  await page.getByLabel('Reason for the audit trail').fill(' Spring sale ');
  await apply(page);
  await expect(groupRegion(page, group.name)).toContainText('4/4 Ready');

  const user = 'oidc:operator@example.com';
  const objects = [`change MachineDeployment ${group.name}`];
  expect(team.log()).toContainEqual(
    expect.objectContaining({
      user,
      outcome: 'applied',
      cluster: 'fleet/production',
      objects,
      fields: ['Replicas requested'],
      reason: 'Spring sale',
      values: [{ object: `MachineDeployment ${group.name}`, field: 'spec.replicas', before: 3, after: 4 }],
    }),
  );
  await page.getByRole('link', { name: 'Activity' }).click();
  await expect(page.getByRole('row', { name: user })).toContainText(
    `applied “Change ${group.name}”. The count went from 3 to 4. The reason was “Spring sale”.`,
  );
  await expect(page.getByText('This reaches back')).toBeVisible();
  const events = await sandbox.management.list('v1', 'Event', {
    fieldSelector: `involvedObject.name=${group.name}`,
  });
  expect(events.map(({ message }) => message)).toContainEqual(expect.stringContaining(user));

  const scraped = await Promise.all(
    team.replicas.map(async ({ metricsPort }) =>
      (await fetch(`http://127.0.0.1:${metricsPort}/metrics`)).text(),
    ),
  );
  for (const line of [
    /changes_total\{outcome="applied"\} 1/,
    /cache_objects\{cluster="fleet\/production",kind="Node"\} [1-9]/,
    /watch_lag_seconds\{/,
    /request_duration_seconds_count\{route="groups"/,
  ])
    expect(scraped.join('')).toMatch(line);
  for (const { httpGet } of [team.container.livenessProbe, team.container.readinessProbe])
    expect((await fetch(`http://127.0.0.1:${team.replicas[0].port}${httpGet.path}`)).status).toBe(200);

  await page.getByRole('button', { name: 'Sign out' }).click();
  await expect(page.getByRole('heading')).toHaveText('You have signed out');
  expect(await page.context().cookies(team.url)).toEqual([]);
  expect(team.provider.seen.revocations).toBe(1);
  // A copy of the cookie is refused by the other replica too, on its first write.
  for (const { port } of team.replicas) {
    const url = `http://localhost:${port}${PREFIX}/api/console`;
    for (const method of ['POST', 'GET'])
      expect((await fetch(url, { method, headers: stolen })).status).toBe(401);
  }
  expect(team.strays.filter((path) => path !== '/favicon.ico')).toEqual([]);
});

test('a session is renewed until its account ends, and an unverified address or a foreign callback gets none', async ({
  page,
}) => {
  await signIn(page, 'brief');
  const status = async () => (await page.request.get(`${team.url}/api/console`)).status();
  await page.goto(`${team.url}/healthz`);
  await expect.poll(async () => [await status(), team.provider.seen.refreshes >= 2]).toEqual([200, true]);
  accounts.brief = undefined;
  await expect.poll(status).toBe(401);

  await signIn(page, 'unverified');
  await expect(page.getByRole('main')).toContainText('has not verified your e-mail address');
  await page.goto(`${team.url}/auth/callback?code=a&state=b`);
  await expect(page.getByRole('main')).toContainText('was not started in this browser');
  expect(await status()).toBe(401);
});

test("a viewer's actions are disabled with the missing right, and their ID token serves a script", async ({
  page,
}) => {
  await signIn(page, 'viewer');
  await expect(page.getByRole('button', { name: 'Add Worker Node Group' })).toHaveAccessibleDescription(
    'You may not create machinedeployments.cluster.x-k8s.io.',
  );
  await page.getByRole('tab', { name: 'Nodes', exact: true }).click();
  await page
    .getByRole('table', { name: 'Nodes' })
    .getByRole('button', { name: /^Actions for/ })
    .first()
    .click();
  await expect(page.getByRole('menuitem', { name: /^Cordon/ })).toContainText('You may not patch nodes.');
  const token = team.provider.seen.idTokens.at(-1) ?? '';
  expect(await read({ authorization: `Bearer ${token}` }, 'groups')).toMatchObject({ state: 'live' });
  expect(await read({ authorization: `Bearer ${token.slice(0, -4)}AAAA` }, 'groups')).toHaveProperty('error');
});

test('a workload cluster takes get on its Cluster and then its own consent, and a revoked right ends', async ({
  page,
  sandbox,
}) => {
  await sandbox.management.create(binding('guest', 'fleet', 'viewer'));
  await sandbox.workload.create(binding('guest', 'monitoring', 'viewer'));
  const guest = await signIn(page, 'guest', '/auth/sign-in');
  await page.close();
  await expect.poll(() => read(guest, 'pods')).toMatchObject({ state: 'partial' });
  const { items, total } = await read(guest, 'pods');
  expect([...new Set(items.map(({ namespace }: Json) => namespace))]).toEqual(['monitoring']);
  expect((await read(guest, 'pod-summary')).counts.all).toBe(total);
  expect(await read(guest, 'pods?q=payments')).toMatchObject({ total: 0 });
  expect((await read(guest, 'groups')).items[0]).toMatchObject({ desired: 3, ready: null });

  await sandbox.management.delete(`${RBAC}/v1`, 'RoleBinding', 'guest', 'fleet');
  await expect.poll(() => read(guest, 'pods')).toMatchObject({ state: 'forbidden', items: [], total: null });
});

test('no route or action shows or changes anything for nobody, a viewer, or a user of another namespace', async ({
  page,
  sandbox,
  addGroup,
}) => {
  const { name } = await addGroup({ name: 'target', replicas: 1 });
  const node = (await machinesOf(sandbox, name))[0].metadata.name;
  const [pod] = await sandbox.workload.list('v1', 'Pod', {
    namespace: 'shop',
    labelSelector: 'app=storefront',
  });
  const people: Record<string, Record<string, string>> = { nobody: { origin: new URL(team.url).origin } };
  for (const account of ['operator', 'viewer', 'outsider'])
    people[account] = await signIn(page, account, '/auth/sign-in');
  await page.close();

  const secret = await sandbox.management.get('v1', 'Secret', 'production-kubeconfig');
  const credentials = RegExp(
    `${secret.data.value.slice(200, 240).replaceAll('+', '\\+')}|client-key-data|PRIVATE KEY`,
  );
  // Nothing that a request names, since an answer may repeat that.
  const facts =
    /production-control-plane|\binfra\b|legacy-worker|payments|vcenter\.corp|ubuntu-2404|10\.20\.0\.|127\.0\.0\.1/;
  const check = (who: string, what: string, status: number, text: string) => {
    expect(text, `${what} as ${who}`).not.toMatch(
      who === 'nobody' || who === 'outsider' ? facts : credentials,
    );
    expect(status, `${what} as ${who}`).toBeLessThan(500);
  };

  const values: Record<string, string> = {
    clusterNamespace: 'fleet',
    clusterName: 'production',
    group: name,
    pool: name,
    template: name,
    node,
    machine: node,
    namespace: 'shop',
    pod: pod.metadata.name,
    id: '0123456789ab',
  };
  const kinds: Record<string, string[]> = {
    templates: ['VSphereMachineTemplate'],
    resources: ['MachineDeployment.cluster.x-k8s.io', name],
    workloads: ['Deployment', 'storefront'],
    'machine-configs': ['', '00-worker'],
  };
  const addresses = addressesOf(
    (parameter, route) => values[parameter] ?? kinds[route.split('/')[5]]?.[Number(parameter === 'name')],
  );
  const queries = [
    '',
    `?on=management&kind=MachineDeployment&name=${name}&namespace=fleet&source=${name}&field=node&spec={}`,
    '?kind=VSphereMachineTemplate',
  ];
  const queriesFor = (address: string) => {
    // The outsider's own cluster has a group `infra` too.
    if (address === '/api/places') return ['?except=management/management'];
    if (address === '/api/groups') return ['?q=fleet/'];
    return address.startsWith('/api/') ? queries : [''];
  };
  const shownToViewer = new Set<string>();
  for (const who of ['nobody', 'viewer', 'outsider']) {
    // The console would pass these on if it passed on anything.
    const headers = { ...people[who], 'impersonate-user': 'admin', 'impersonate-group': 'system:masters' };
    for (const address of addresses.filter((each) => each !== '/api/events' || who === 'nobody')) {
      for (const query of queriesFor(address)) {
        const response = await fetch(team.url + address.replace(/\/$/, '') + query, {
          headers,
          redirect: 'manual',
        });
        const text = await response.text();
        check(who, address + query, response.status, text);
        if (who === 'nobody')
          expect(response.status, address).toBe(/^\/(health|ready)z$/.test(address) ? 200 : 401);
        if (who === 'viewer' && facts.test(text)) shownToViewer.add(address);
      }
    }
  }
  expect(shownToViewer).toContain('/api/places');
  expect(shownToViewer.size).toBeGreaterThan(15);

  const yaml = (
    await read(people.operator, `resources/MachineDeployment.cluster.x-k8s.io/${name}?namespace=fleet`)
  ).yaml;
  const changes = everyChange({
    deployment: await getGroup(sandbox, name),
    yaml,
    node,
    pod: pod.metadata.name,
  });
  const state = async () => {
    const lists = await Promise.all([
      ...['Cluster', 'MachineDeployment', 'Machine'].map((kind) =>
        sandbox.management.list('cluster.x-k8s.io/v1beta2', kind),
      ),
      sandbox.management.list('infrastructure.cluster.x-k8s.io/v1beta2', 'VSphereMachineTemplate'),
      sandbox.workload.list('v1', 'Node'),
      sandbox.workload.list('v1', 'Pod', { namespace: 'shop' }),
      sandbox.workload.list('v1', 'ConfigMap', { namespace: 'kube-system' }),
      sandbox.workload.list('apps/v1', 'Deployment', { namespace: 'shop' }),
    ]);
    return lists.flat().map(({ spec, metadata: { uid, labels, annotations, deletionTimestamp } }) => ({
      uid,
      spec,
      labels,
      annotations,
      deletionTimestamp,
    }));
  };
  const before = await state();
  const actions = actionsOf('dist-prefixed');
  let applicable = 0;
  for (const change of changes) {
    // The operator's review is as good a start as anyone could have. It also shows that the role suffices.
    const { review } = (await callAction(team.url, actions.preview, people.operator, { cluster, change }))
      .value;
    expect(JSON.stringify(review?.blockers ?? []), change.type).not.toContain('forbidden');
    applicable += Number(review?.dryRun.verdict === 'passed');
    const request = {
      cluster,
      change,
      id: review?.id ?? 'abcdefabcdef',
      digest: review?.digest ?? '',
      typedName: review?.confirmName,
      ticked: true,
    };
    for (const who of ['nobody', 'viewer', 'outsider']) {
      for (const [action, id] of Object.entries(actions)) {
        const { status, text } = await callAction(team.url, id, people[who], request);
        check(who, `${action} of ${change.type}`, status, text);
        expect(status).toBe(who === 'nobody' ? 401 : 200);
      }
    }
  }
  expect(applicable).toBeGreaterThan(14);
  expect(await state()).toEqual(before);
  expect(team.log()).toContainEqual(
    expect.objectContaining({ user: 'oidc:viewer@example.com', outcome: 'refused', type: 'delete-group' }),
  );
});

test('bodies, streams and sign-in attempts have limits', async ({ page }) => {
  const headers = await signIn(page, 'viewer', '/auth/sign-in');
  await page.close();
  const replica = `http://127.0.0.1:${team.replicas[0].port}${PREFIX}`;
  const large = post(`${replica}/clusters`, {
    method: 'POST',
    headers: { ...headers, 'content-length': 9 * 2 ** 20 },
  });
  large.on('error', () => undefined).flushHeaders();
  expect((await once(large, 'response'))[0].statusCode).toBe(413);

  const stop = new AbortController();
  const streams = await Promise.all(
    Array.from({ length: 22 }, () => fetch(`${replica}/api/events`, { headers, signal: stop.signal })),
  );
  expect(streams.filter(({ status }) => status === 200).length).toBeLessThanOrEqual(20);
  expect(new Set(streams.map(({ status }) => status))).toEqual(new Set([200, 429]));
  stop.abort();
  await expect
    .poll(
      async () =>
        (await fetch(`${replica}/api/events`, { headers, signal: AbortSignal.timeout(5000) })).status,
    )
    .toBe(200);

  const from = (address: string) =>
    fetch(`${replica}/auth/sign-in`, { headers: { 'x-forwarded-for': address }, redirect: 'manual' });
  const statuses = await Promise.all(
    Array.from({ length: 125 }, async () => (await from('192.0.2.1')).status),
  );
  expect(new Set(statuses)).toEqual(new Set([303, 429]));
  expect((await from('192.0.2.2')).status).toBe(303);
});
