import type { Agent } from 'node:http';
import type { RequestOptions } from 'node:https';
import { KubeConfig } from '@kubernetes/client-node';
import type { PluginCredential } from './exec-plugin';
import type { UserEntry } from './kubeconfig-file';
import { proxyFromEnvironment } from './proxy-env';
import { readTlsFiles, readToken, type Target, type TlsFiles } from './target';

/** All that a request needs to reach a target and be let in. */
export interface Endpoint {
  target: Target;
  proxyUrl?: string;
  tls: TlsFiles;
  headers: Record<string, string | string[]>;
}

/** Shorter than the idle limit of API servers and common load balancers, so that we close first. */
const IDLE_SOCKET_MS = 45_000;

/** Node writes headers as Latin-1, and the API server reads them as UTF-8. */
export const asHeaderBytes = (value: string): string => Buffer.from(value).toString('latin1');

export function buildEndpoint(target: Target, plugin?: PluginCredential): Endpoint {
  const { server, cluster, user } = target;
  const files = readTlsFiles(target);
  return {
    target,
    proxyUrl: cluster['proxy-url'] ?? proxyFromEnvironment(new URL(server), process.env),
    tls: plugin?.cert ? { ...files, cert: plugin.cert, key: plugin.key } : files,
    headers: { ...authorization(user, plugin?.token ?? readToken(user)), ...impersonation(user) },
  };
}

function authorization({ username, password = '' }: UserEntry, token?: string): Endpoint['headers'] {
  if (token) return { authorization: `Bearer ${token}` };
  return username ? { authorization: `Basic ${base64(`${username}:${password}`)}` } : {};
}

function impersonation(user: UserEntry): Endpoint['headers'] {
  const extras = Object.entries(user['as-user-extra'] ?? {});
  const headers: [string, string[]][] = [
    ['user', user.as ? [user.as] : []],
    ['uid', user['as-uid'] ? [user['as-uid']] : []],
    ['group', user['as-groups'] ?? []],
    ...extras.map(([key, values]): [string, string[]] => [`extra-${encodeURIComponent(key)}`, values]),
  ];
  const present = headers.filter(([, values]) => values.length > 0);
  return Object.fromEntries(
    present.map(([name, values]) => [`impersonate-${name}`, values.map(asHeaderBytes)]),
  );
}

/** A pool of kept-alive connections, through an HTTP or SOCKS proxy if the endpoint has one. */
export async function createAgent({ target: { server, cluster }, proxyUrl, tls }: Endpoint): Promise<Agent> {
  const config = new KubeConfig();
  config.loadFromClusterAndUser(
    {
      name: 'cluster',
      server,
      // Go lets a SOCKS proxy resolve names, which here takes the other scheme.
      proxyUrl: proxyUrl?.replace(/^socks5:/i, 'socks5h:'),
      caData: tls.ca && base64(tls.ca),
      tlsServerName: cluster['tls-server-name'],
      skipTLSVerify: server.startsWith('http:') || cluster['insecure-skip-tls-verify'] === true,
    },
    { name: 'user', certData: tls.cert && base64(tls.cert), keyData: tls.key && base64(tls.key) },
  );
  const options: RequestOptions = { timeout: IDLE_SOCKET_MS };
  await config.applyToHTTPSOptions(options);
  return Object.assign(options.agent as Agent, { keepAlive: true });
}

/** Closes the idle connections now, and the busy ones when their requests end. */
export function retireAgent(agent: Agent): void {
  Object.assign(agent, { keepAlive: false });
  for (const socket of Object.values(agent.freeSockets).flat()) socket?.destroy();
}

function base64(text: string): string {
  return Buffer.from(text).toString('base64');
}
