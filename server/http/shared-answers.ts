/**
 * Lets requests share an answer that came from the stores alone. After a signal every open browser asks the same
 * questions, and each is worked out once.
 */
import { LRUCache } from 'lru-cache';
import { callerKey } from '@/server/kube/caller';
import type { Session } from '@/server/fleet/session';
import type { Connection } from '@/server/fleet/connection';
import type { JsonAnswer } from './json';

interface Entry {
  answer: Promise<JsonAnswer>;
  round: number;
  /** Missing until the answer is there, and for one that cannot be shared. */
  sources?: { isCurrent(): boolean }[];
}

/** Deadlines pass and rights end without a change to any store. */
const LIFE_MS = 2_000;
const MOST_ENTRIES = 500;

/** The session, noting which collections it reads, and whether it asks an API server itself. */
function observed(session: Session, sources: NonNullable<Entry['sources']>, onRequest: () => void): Session {
  const observe = ({ api, store }: Connection): Connection => ({
    api: {
      discovery: api.discovery,
      as(caller) {
        onRequest();
        return api.as(caller);
      },
    },
    store: {
      async read(...args) {
        const collection = await store.read(...args);
        sources.push(collection);
        return collection;
      },
    },
  });
  const { fleet } = session;
  return {
    ...session,
    fleet: {
      ...fleet,
      management: observe(fleet.management),
      workload: (cluster) => observe(fleet.workload(cluster)),
    },
  };
}

/** An answer from this round may lack a change, but the signal that ends the round brings the browser back. */
function holds({ round, sources }: Entry, currentRound: number): boolean {
  return !!sources && (round === currentRound || sources.every((source) => source.isCurrent()));
}

export class SharedAnswers {
  private readonly entries: LRUCache<string, Entry>;

  constructor(lifeMs = LIFE_MS) {
    // An entry holds on to a long text and to the collections behind it, so it goes as soon as it is old.
    this.entries = new LRUCache({ max: MOST_ENTRIES, ttl: lifeMs, ttlAutopurge: true });
  }

  get(session: Session, address: string, query: (session: Session) => Promise<unknown>): Promise<JsonAnswer> {
    const key = `${callerKey(session.caller)} ${address}`;
    const { round } = session.fleet.signals;
    const known = this.entries.get(key);
    if (known && holds(known, round)) return known.answer;

    const sources: NonNullable<Entry['sources']> = [];
    let fresh = false;
    const entry: Entry = {
      round,
      answer: query(observed(session, sources, () => (fresh = true))).then((value) => {
        if (!fresh && sources.length > 0) entry.sources = sources;
        return { json: JSON.stringify(value) };
      }),
    };
    this.entries.set(key, entry);
    return entry.answer;
  }
}
