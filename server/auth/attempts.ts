/** Limits how often one address may try to sign in. */
import { createHash } from 'node:crypto';

export const ATTEMPTS_PER_MINUTE = 60;

const WINDOW_MS = 60_000;
const MOST_ADDRESSES = 10_000;

export class Attempts {
  private readonly byAddress = new Map<string, Set<string>>();
  private since = 0;

  constructor(private readonly now: () => number = Date.now) {}

  isExhausted(headers: Headers): boolean {
    return this.of(headers).size >= ATTEMPTS_PER_MINUTE;
  }

  /** The same `attempt` counts once, so that a forgotten tab with an old cookie locks nobody out. */
  note(headers: Headers, attempt: string): void {
    if (this.byAddress.size >= MOST_ADDRESSES) this.byAddress.clear();
    this.byAddress.set(
      addressOf(headers),
      this.of(headers).add(createHash('sha256').update(attempt).digest('base64')),
    );
  }

  private of(headers: Headers): Set<string> {
    if (this.now() - this.since >= WINDOW_MS) {
      this.byAddress.clear();
      this.since = this.now();
    }
    return this.byAddress.get(addressOf(headers)) ?? new Set();
  }
}

// The gate and the listener are in different bundles.
const shared = globalThis as { nodedeckAttempts?: Attempts };

export const attempts = (shared.nodedeckAttempts ??= new Attempts());

/** The last entry is the one that the nearest proxy added. Without a proxy, Next puts the peer's there. */
function addressOf(headers: Headers): string {
  return headers.get('x-forwarded-for')?.split(',').at(-1)?.trim() ?? '';
}
