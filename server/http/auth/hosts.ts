import type { Settings } from '@/server/settings';

export type HostSettings = Pick<Settings, 'publicUrl' | 'allowedHosts'>;

/** Reads `NAME` or `NAME:PORT` as a browser does: in lower case, with IPv6 addresses in brackets. */
export function parseHost(host: string | null): URL | null {
  return host && !/[@/\\?#\s]/.test(host) ? URL.parse(`http://${host}`) : null;
}

/** Takes a name as `parseHost` spells it. */
export function isLoopback(hostname: string): boolean {
  return hostname === 'localhost' || hostname === '[::1]' || /^127(\.\d+){3}$/.test(hostname);
}

/** Stops DNS rebinding: a foreign page that points its own name at this machine still sends that name. */
export function isAllowedHost(headers: Headers, { publicUrl, allowedHosts }: HostSettings): boolean {
  const hostname = parseHost(headers.get('host'))?.hostname;
  if (!hostname) return false;
  if (isLoopback(hostname) || allowedHosts.includes(hostname)) return true;
  return publicUrl !== undefined && new URL(publicUrl).hostname === hostname;
}

/** The request's Origin, if it is the console itself. The port counts, because cookies ignore it. */
export function ownOrigin(headers: Headers, { publicUrl }: HostSettings): URL | undefined {
  const origin = URL.parse(headers.get('origin') ?? '');
  if (!origin?.host) return undefined;
  const published = URL.parse(publicUrl ?? '');
  // Only for the public address is the scheme known. TLS may end in front of any other.
  const own =
    published?.host === origin.host
      ? published
      : URL.parse(`${origin.protocol}//${headers.get('host') ?? ''}`);
  return own?.origin === origin.origin ? origin : undefined;
}

export function isPublicHttps(headers: Headers, { publicUrl }: HostSettings): boolean {
  const url = URL.parse(publicUrl ?? '');
  return url?.protocol === 'https:' && url.hostname === parseHost(headers.get('host'))?.hostname;
}
