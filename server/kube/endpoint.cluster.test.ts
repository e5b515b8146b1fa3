import { once } from 'node:events';
import http from 'node:http';
import net, { type AddressInfo } from 'node:net';
import { afterEach, beforeAll, expect, onTestFinished, test, vi } from 'vitest';
import { createAuthority } from '@/sandbox/host/certificates';
import { base64 } from '@/sandbox/kube/kubeconfig';
import { CALLER, kubeconfigOf, openFleet, openProxy, scratchFolder, whoAmI } from '@/testing/connection';
import type { Identity } from '@/testing/identities';
import { sharedSandbox } from '@/testing/sandbox';

/** Not in the API server's certificate, and not exempt from HTTPS_PROXY as `localhost` is. */
const HIDDEN = 'api.localhost:1';

let robot: Identity;

beforeAll(async () => {
  robot = await (await sharedSandbox()).createIdentity({});
});

afterEach(() => vi.unstubAllEnvs());

function connect(fields: object, tuning = {}) {
  const cluster = { server: robot.server, 'certificate-authority-data': base64(robot.ca), ...fields };
  return openFleet(scratchFolder()('config', kubeconfigOf(cluster, { token: robot.token })), tuning)
    .management;
}

async function listen(server: net.Server) {
  server.on('connection', (socket) => socket.on('error', () => socket.destroy()));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  return `127.0.0.1:${(server.address() as AddressInfo).port}`;
}

function tunnelToApiServer(socket: net.Socket) {
  const upstream = net.connect(Number(new URL(robot.server).port), '127.0.0.1');
  socket.pipe(upstream.on('error', () => socket.destroy())).pipe(socket);
}

async function httpProxy() {
  const tunnels: (string | undefined)[] = [];
  const server = http.createServer().on('connect', ({ url, headers }, socket: net.Socket) => {
    if (headers['proxy-authorization'] !== `Basic ${base64('me:p@ss')}`)
      return socket.end('HTTP/1.1 407 No\r\n\r\n');
    tunnels.push(url);
    socket.write('HTTP/1.1 200 OK\r\n\r\n');
    tunnelToApiServer(socket);
  });
  return { address: await listen(server), tunnels };
}

const behindProxy = { server: `https://${HIDDEN}`, 'tls-server-name': 'kubernetes' };

test('goes through proxy-url or HTTPS_PROXY, on one kept-alive connection', async () => {
  const { address, tunnels } = await httpProxy();
  const url = `http://me:p%40ss@${address}`;
  const connection = connect({ ...behindProxy, 'proxy-url': url });
  for (let call = 0; call < 3; call++) expect((await whoAmI(connection)).username).toBe(robot.username);
  expect(tunnels).toEqual([HIDDEN]);

  for (const name of ['NO_PROXY', 'no_proxy']) vi.stubEnv(name, '');
  vi.stubEnv('HTTPS_PROXY', url);
  await whoAmI(connect(behindProxy));
  expect(tunnels).toEqual([HIDDEN, HIDDEN]);
});

test('names a proxy that refuses, but not its password', async () => {
  const { address } = await httpProxy();
  await expect(
    whoAmI(connect({ ...behindProxy, 'proxy-url': `http://me:wrong@${address}` })),
  ).rejects.toThrow(
    `Cannot reach https://${HIDDEN} through the proxy ${address}: the proxy wants a valid user and password.`,
  );
});

test('goes through a SOCKS proxy, which resolves the name', async () => {
  const requests: string[] = [];
  const socks = net.createServer(async (socket) => {
    await once(socket, 'data');
    socket.write(Buffer.from([5, 0]));
    const [request] = await once(socket, 'data');
    requests.push(request.subarray(5, -2).toString());
    socket.write(Buffer.from([5, 0, 0, 1, 0, 0, 0, 0, 0, 0]));
    tunnelToApiServer(socket);
  });
  const connection = connect({ ...behindProxy, 'proxy-url': `socks5://${await listen(socks)}` });
  for (let call = 0; call < 2; call++) expect((await whoAmI(connection)).username).toBe(robot.username);
  expect(requests).toEqual(['api.localhost']);
});

test('checks the certificate and its name unless told not to', async () => {
  await expect(whoAmI(connect({ 'tls-server-name': 'other.localhost' }))).rejects.toThrow('for another name');
  const stranger = { 'certificate-authority-data': base64((await createAuthority('stranger')).cert) };
  await expect(whoAmI(connect(stranger))).rejects.toThrow('did not sign its certificate');
  const insecure = { 'certificate-authority-data': '', 'insecure-skip-tls-verify': true };
  expect((await whoAmI(connect(insecure))).username).toBe(robot.username);
});

test('keeps the path of the server address, and notices a web page in place of an API server', async () => {
  const { url } = await openProxy(robot.kubeconfig);
  const gateway = http.createServer((request, response) => {
    const path = /^\/clusters\/c1(\/.*)/.exec(request.url ?? '')?.[1];
    if (!path) return response.end('<html>Sign in</html>');
    const { method, headers } = request;
    request.pipe(
      http.request(url + path, { method, headers }, (reply) =>
        reply.pipe(response.writeHead(reply.statusCode ?? 502, reply.headers)),
      ),
    );
  });
  const address = await listen(gateway);
  expect((await whoAmI(connect({ server: `http://${address}/clusters/c1/` }))).username).toBe(robot.username);
  const { discovery } = connect({ server: `http://${address}` }).api;
  await expect(discovery.resources()).rejects.toThrow('does not answer like a Kubernetes API server');
});

test('gives up on a server that never shakes hands, never answers, or is down', async () => {
  const mute = await listen(net.createServer((socket) => socket.resume()));
  await expect(whoAmI(connect({ server: `https://${mute}` }, { connectMs: 200 }))).rejects.toThrow(
    `Cannot reach https://${mute}: no answer for 0.2 s.`,
  );
  await expect(whoAmI(connect({ 'proxy-url': `http://${mute}` }, { connectMs: 200 }))).rejects.toThrow(
    'no answer',
  );

  const proxy = await openProxy(robot.kubeconfig);
  const client = openFleet(proxy.kubeconfig, { requestMs: 300 }).management.api.as(CALLER);
  const version = () => client.request({ method: 'GET', path: '/version' });
  proxy.silence();
  await expect(version()).rejects.toThrow('no answer for 0.3 s');
  await proxy.down();
  await expect(version()).rejects.toThrow(`Cannot reach ${proxy.url}: connection refused.`);
});
