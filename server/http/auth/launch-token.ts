import { createHash, createHmac, timingSafeEqual } from 'node:crypto';
import { parse } from 'cookie';
import type { Settings } from '@/server/settings';
import { parseHost } from './hosts';

export type TokenSettings = Pick<Settings, 'token' | 'port'>;

/** Compares digests, so that the time taken tells neither the secret's content nor its length. */
export function isSameSecret(offered: string, secret: string): boolean {
  const digest = (text: string): Buffer => createHash('sha256').update(text).digest();
  return timingSafeEqual(digest(offered), digest(secret));
}

/**
 * Browsers send a host's cookies to all of its ports. So the name has the port that the browser sees,
 * and the value does not give the token away.
 */
export function sessionCookie(headers: Headers, settings: TokenSettings): { name: string; value: string } {
  return {
    name: `nodedeck_${parseHost(headers.get('host'))?.port || settings.port}`,
    value: createHmac('sha256', settings.token).update('session cookie').digest('base64url'),
  };
}

export function bearerToken(headers: Headers): string | undefined {
  return /^Bearer +(.+)$/i.exec(headers.get('authorization') ?? '')?.[1];
}

/** Under any port's name: to follow an action's redirect, Next calls itself on the port that it listens on. */
export function hasSessionCookie(headers: Headers, settings: TokenSettings): boolean {
  const { value } = sessionCookie(headers, settings);
  // One by one, because a name comes twice where another console on this host has set it for its own path.
  const cookies = (headers.get('cookie') ?? '').split(';').flatMap((pair) => Object.entries(parse(pair)));
  return cookies.some(([name, offered = '']) => /^nodedeck_\d+$/.test(name) && isSameSecret(offered, value));
}
