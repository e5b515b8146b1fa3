/**
 * Lets requests share an answer that came from the stores alone. After a signal every open browser asks the same
 * questions, and each is worked out once for all who are shown the same objects.
 */
import { dequal as equal } from 'dequal';
import { LRUCache } from 'lru-cache';
import { stringAt } from '@/lib/base/path';
import type { Session } from '@/server/fleet/session';
import { callerKey } from '@/server/kube/caller';
import type { JsonAnswer } from './json';
import { traced, type Trace } from './trace';

interface Entry extends Trace {
  answer: JsonAnswer;
  round: number;
}

/** Deadlines pass and rights end without a change to any store. */
const LIFE_MS = 2_000;
const MOST_ENTRIES = 500;
/** How many answers to one address, for people with different rights, are offered to others. */
const MOST_VARIANTS = 4;

/** An answer from this round may lack a change, but the signal that ends the round brings the browser back. */
function holds({ round, reads }: Entry, currentRound: number): boolean {
  return round === currentRound || reads.every(({ collection }) => collection.isCurrent());
}

/** Repeats each read under this caller's own rights. */
async function isShownTheSame(session: Session, { reads }: Trace): Promise<boolean> {
  for (const { collection, repeat } of reads) {
    const { state, onlyIn } = await repeat(session);
    if (!equal(state, collection.state) || !equal(onlyIn, collection.onlyIn)) return false;
  }
  return true;
}

export class SharedAnswers {
  /** By address and caller. */
  private readonly entries: LRUCache<string, Entry>;
  /** By address, the keys of the latest entries that others may use. */
  private readonly offered = new LRUCache<string, string[]>({ max: MOST_ENTRIES });

  constructor(lifeMs = LIFE_MS) {
    // An entry holds on to a long text and to the collections behind it, so it goes as soon as it is old.
    this.entries = new LRUCache({ max: MOST_ENTRIES, ttl: lifeMs, ttlAutopurge: true });
  }

  async get(
    session: Session,
    address: string,
    query: (session: Session) => Promise<unknown>,
  ): Promise<JsonAnswer> {
    const { signals } = session.fleet;
    const key = `${callerKey(session.caller)} ${address}`;
    const own = this.entries.get(key);
    if (own && holds(own, signals.round)) return own.answer;
    for (const other of this.offered.get(address) ?? []) {
      const entry = this.entries.get(other);
      if (!entry || !holds(entry, signals.round) || !(await isShownTheSame(session, entry))) continue;
      // The wait for an access review may have outlasted the answer.
      if (this.entries.has(other) && holds(entry, signals.round)) return entry.answer;
    }

    const { round } = signals;
    const { trace, session: tracedSession } = traced(session);
    const value = await query(tracedSession);
    const answer = { json: JSON.stringify(value) };
    // What is still being worked out moves on without a change to any store.
    if (trace.askedApiServer || trace.reads.length === 0 || stringAt(value, ['state']) === 'loading')
      return answer;
    this.entries.set(key, { ...trace, answer, round });
    const others = (this.offered.get(address) ?? []).filter((other) => other !== key);
    this.offered.set(address, trace.isPersonal ? others : [key, ...others].slice(0, MOST_VARIANTS));
    return answer;
  }
}
