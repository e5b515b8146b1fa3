import { readFileSync } from 'node:fs';
import { createSecureContext } from 'node:tls';
import { errorCode } from './error';
import { decodeText } from '@/lib/base/decode';
import type { ClusterEntry, UserEntry } from './kubeconfig-file';

/** An API server and the way in. Every file path in it is absolute. */
export interface Target {
  /** Without credentials or a trailing slash, so it can be shown and joined with a path. */
  server: string;
  cluster: ClusterEntry;
  user: UserEntry;
  /** What the operator can do when the server is out of reach or refuses the credentials. */
  advice?: string;
}

/** In PEM. */
export interface TlsFiles {
  ca?: string;
  cert?: string;
  key?: string;
}

export function toTarget(cluster: ClusterEntry, user: UserEntry): Target {
  if (!cluster.server) throw new Error('its cluster has no server.');
  const url = URL.parse(cluster.server.includes('://') ? cluster.server : `https://${cluster.server}`);
  if (!url || !/^https?:$/.test(url.protocol)) throw new Error('its server is not an https:// address.');
  const proxyUrl = cluster['proxy-url'];
  if (proxyUrl && !/^(https?|socks5h?):$/.test(URL.parse(proxyUrl)?.protocol ?? '')) {
    throw new Error('its proxy-url is not an http://, https:// or socks5:// address.');
  }
  const provider = user['auth-provider'];
  if (provider && provider.name !== 'oidc') {
    throw new Error(`kubectl has dropped the auth-provider "${provider.name}". Use its exec plugin.`);
  }
  if (user.exec && !user.exec.command) throw new Error('its exec plugin has no command.');
  // Like kubectl, send no credentials in the clear.
  const safeUser = url.protocol === 'https:' ? user : {};
  return { server: url.origin + url.pathname.replace(/\/+$/, ''), cluster, user: safeUser };
}

export function readTlsFiles({ cluster, user }: Target): TlsFiles {
  const files = {
    ca: readPem(cluster, 'certificate-authority'),
    cert: readPem(user, 'client-certificate'),
    key: readPem(user, 'client-key'),
  };
  if (!files.cert !== !files.key) throw new Error('client-certificate and client-key must be set together.');
  try {
    createSecureContext(files);
  } catch {
    throw new Error('client-certificate and client-key are damaged or do not belong together.');
  }
  return files;
}

export function readToken({ token, tokenFile, 'auth-provider': provider }: UserEntry): string | undefined {
  try {
    return tokenFile ? readText('tokenFile', tokenFile).trim() : (token ?? provider?.config?.['id-token']);
  } catch (error) {
    if (token) return token;
    throw error;
  }
}

function readPem<Field extends string>(
  entry: Partial<Record<NoInfer<Field | `${Field}-data`>, string>>,
  field: Field,
): string | undefined {
  const [file, data] = [entry[field], entry[`${field}-data`]];
  const pem = data ? decodeText(Buffer.from(data, 'base64')) : file && readText(field, file);
  if (pem === undefined || pem.includes('-----BEGIN ')) return pem;
  throw new Error(data ? `${field}-data is not PEM in base64.` : `${field} ${file} is not a PEM file.`);
}

function readText(field: string, file: string): string {
  try {
    return decodeText(readFileSync(file));
  } catch (error) {
    throw new Error(`${field} ${file} ${whyUnreadable(error)}.`);
  }
}

export function whyUnreadable(error: unknown): string {
  const code = errorCode(error);
  if (code === 'ENOENT') return 'does not exist';
  return code === 'EISDIR' ? 'is a directory, not a file' : `cannot be read (${code})`;
}
