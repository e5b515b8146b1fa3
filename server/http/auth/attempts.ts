/** Limits how often one address may try to sign in. */
import { createHash } from 'node:crypto';
import { LRUCache } from 'lru-cache';

export const ATTEMPTS_PER_MINUTE = 60;

export class Attempts {
  /** An address's minute starts with its first attempt. */
  private readonly byAddress = new LRUCache<string, Set<string>>({
    max: 10_000,
    ttl: 60_000,
    noUpdateTTL: true,
  });

  isExhausted(address: string): boolean {
    return (this.byAddress.get(address)?.size ?? 0) >= ATTEMPTS_PER_MINUTE;
  }

  /** The same `attempt` counts once, so that a forgotten tab with an old cookie locks nobody out. */
  note(address: string, attempt: string): void {
    const attempts = this.byAddress.get(address) ?? new Set<string>();
    this.byAddress.set(address, attempts.add(createHash('sha256').update(attempt).digest('base64')));
  }
}
