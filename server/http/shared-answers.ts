/**
 * Lets requests share an answer that came from the stores alone. After a signal every open browser asks the same
 * questions, and each is worked out once.
 */
import { callerKey } from '@/server/auth/caller';
import type { Session } from '@/server/auth/session';
import type { Connection } from '@/server/fleet/connection';
import type { Reply } from './shortcuts';

interface Entry {
  reply: Promise<Reply>;
  madeAt: number;
  round: number;
  /** Missing until the reply is there. */
  sources?: { isCurrent(): boolean }[];
}

/** Deadlines pass and rights end without a change to any store. */
const LIFE_MS = 2_000;
const MOST_ENTRIES = 500;

const entries = new Map<string, Entry>();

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
function holds({ madeAt, round, sources }: Entry, now: number): boolean {
  return (
    !!sources &&
    Date.now() - madeAt < LIFE_MS &&
    (round === now || sources.every((source) => source.isCurrent()))
  );
}

export function sharedAnswer(
  session: Session,
  address: string,
  answer: (session: Session) => Promise<unknown>,
): Promise<Reply> {
  const key = `${callerKey(session.caller)} ${address}`;
  const { round } = session.fleet.signals;
  const known = entries.get(key);
  if (known && holds(known, round)) return known.reply;

  const sources: NonNullable<Entry['sources']> = [];
  let fresh = false;
  const entry: Entry = {
    round,
    madeAt: Date.now(),
    reply: answer(observed(session, sources, () => (fresh = true))).then((value) => {
      if (!fresh && sources.length > 0) entry.sources = sources;
      return { status: 200, json: JSON.stringify(value) };
    }),
  };
  entries.delete(key);
  for (const [oldKey, { madeAt }] of entries) {
    if (entries.size < MOST_ENTRIES && entry.madeAt - madeAt < LIFE_MS) break;
    entries.delete(oldKey);
  }
  entries.set(key, entry);
  return entry.reply;
}
