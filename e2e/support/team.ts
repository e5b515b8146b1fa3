// Nodedeck as the chart installs it: two replicas under the chart's ServiceAccount, behind a reverse proxy.
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { createServer, request as forward } from 'node:http';
import type { AddressInfo } from 'node:net';
import path from 'node:path';
import { chartObjects } from '@/compatibility/chart';
import { renderKubeconfig } from '@/sandbox/kube/kubeconfig';
import { waitFor } from '@/sandbox/wait';
import type { AdminClient, Json, Stored } from '@/testing/admin-client';
import type { TestSandbox } from '@/testing/sandbox';
import { PREFIX, PREFIXED, spawnConsole } from './console';
import { CLIENT, startIdentityProvider, type Accounts } from './identity-provider';

const NAMESPACE = 'nodedeck';
const SECRETS: Record<string, string> = {
  'client-secret': CLIENT.secret,
  'session-secret': 'a-session-secret-of-32-characters',
};

async function install(cluster: AdminClient, values: object): Promise<Stored[]> {
  const roles = { viewers: ['oidc:viewers'], operators: ['oidc:operators'] };
  const objects = chartObjects({ ...roles, ...values }, NAMESPACE);
  for (const object of objects) await cluster.create(object);
  return objects;
}

/** Takes turns among the replicas, request by request, and passes on nothing outside the prefix. */
async function startReverseProxy() {
  const [ports, strays]: [number[], string[]] = [[], []];
  let turn = 0;
  const server = createServer({ maxHeaderSize: 65_536 }, (request, response) => {
    const { method, url = '', headers } = request;
    if (!url.startsWith(PREFIX)) return void (strays.push(url), response.writeHead(404).end());
    const options = {
      host: '127.0.0.1',
      port: ports[turn++ % ports.length],
      method,
      path: url,
      headers,
      maxHeaderSize: 65_536,
    };
    const upstream = forward(options, (reply) =>
      reply.pipe(response.writeHead(reply.statusCode ?? 502, reply.headers)),
    );
    request.pipe(upstream.on('error', () => response.destroy()));
    response.on('close', () => upstream.destroy());
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const url = `http://localhost:${(server.address() as AddressInfo).port}${PREFIX}`;
  return { url, ports, strays, close: () => server.close().closeAllConnections() };
}

export async function startTeam(sandbox: TestSandbox, accounts: Accounts) {
  const { management, workload } = sandbox;
  const proxy = await startReverseProxy();
  const provider = await startIdentityProvider(`${proxy.url}/auth/callback`, accounts);
  await management.create({ apiVersion: 'v1', kind: 'Namespace', metadata: { name: NAMESPACE } });
  const oidc = { issuer: provider.issuer, clientId: CLIENT.id, usernameClaim: 'email' };
  const objects = await install(management, {
    publicUrl: proxy.url,
    oidc,
    rbac: { kubeconfigSecrets: ['production-kubeconfig'] },
  });
  await install(workload, { rolesOnly: true });

  const { status } = await management.raw(
    'POST',
    `/api/v1/namespaces/${NAMESPACE}/serviceaccounts/nodedeck/token`,
    { spec: {} },
  );
  const { server, ca } = management.kube.connection;
  const kubeconfig = path.join(path.dirname(management.kubeconfig), 'chart.kubeconfig');
  writeFileSync(kubeconfig, renderKubeconfig('chart', { server, ca, token: status.token }, NAMESPACE));

  const [container] = objects.find(({ kind }) => kind === 'Deployment')?.spec.template.spec.containers ?? [];
  const chartEnv = container.env.map(({ name, value, valueFrom }: Json) => [
    name,
    value ?? SECRETS[valueFrom.secretKeyRef.key],
  ]);
  const env = { ...Object.fromEntries(chartEnv), NODEDECK_HOST: '127.0.0.1', NODEDECK_METRICS_PORT: '0' };
  const processes = [0, 1].map(() => spawnConsole({ kubeconfig, env, command: PREFIXED }));
  const logOf = (output: string): Json[] =>
    output
      .split('\n')
      .slice(0, -1)
      .filter((line) => line.startsWith('{'))
      .map((line) => JSON.parse(line));
  const replicas = await Promise.all(
    processes.map(({ output }) =>
      waitFor('a replica', () => logOf(output()).find(({ msg }) => msg === 'ready')),
    ),
  );
  proxy.ports.push(...replicas.map(({ port }) => port));

  return {
    url: proxy.url,
    strays: proxy.strays,
    provider,
    replicas,
    container,
    log: () => processes.flatMap(({ output }) => logOf(output())),
    async stop() {
      await Promise.all(processes.map(({ stop }) => stop()));
      proxy.close();
      provider.close();
      await management.delete('v1', 'Namespace', NAMESPACE);
    },
  };
}

export type Team = Awaited<ReturnType<typeof startTeam>>;
