import { isLoopback } from '@/server/http/auth/hosts';
import type { Flags } from './flags';

const LOOPBACK_OF_WILDCARD: Record<string, string> = { '0.0.0.0': '127.0.0.1', '[::]': '[::1]' };

/** The name under which this machine reaches a server that listens on `host`. */
export function reachableHost(host: string): string {
  return LOOPBACK_OF_WILDCARD[host] ?? host;
}

/** Listening beyond loopback is refused without an explicit token, and gets a warning with one. */
export function exposureWarning({ host, token }: Pick<Flags, 'host' | 'token'>): string | undefined {
  if (isLoopback(host)) return undefined;
  if (!token) {
    throw new Error(
      `--host ${host} lets other machines connect, which needs a token of your own. Set NODEDECK_TOKEN or --token.`,
    );
  }
  return `Warning: Nodedeck listens on ${host} over plain HTTP. Whoever has the token, or sees the traffic, acts with the kubeconfig's rights. Put TLS in front of it.`;
}
